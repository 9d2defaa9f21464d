#include "daemon/net/listener.hpp"

#include <algorithm>

#include <boost/asio/co_spawn.hpp>
#include <boost/asio/detached.hpp>
#include <boost/asio/redirect_error.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/asio/use_awaitable.hpp>
#include <spdlog/spdlog.h>

namespace reflexd::daemon {

using asio::ip::tcp;

Result<> Listener::open(const ListenerSettings& settings) {
  try {
    const tcp::endpoint endpoint = *tcp::resolver(acceptor_.get_executor())
                                        .resolve(settings.address.host, std::to_string(settings.address.port),
                                                 tcp::resolver::numeric_service)
                                        .begin();
    on_loopback_ = Network::parse(endpoint.address().to_string()).value().is_loopback();
    REFLEXD_TRY(policy_, load_policy(settings));
    acceptor_ = tcp::acceptor(acceptor_.get_executor(), endpoint);
  } catch (const boost::system::system_error& failure) {
    return fail(
        Fault::kUnavailable, service_.name,
        fmt::format("cannot listen on {}: {}", to_string(settings.address), failure.code().message()));
  }
  asio::co_spawn(acceptor_.get_executor(), accept_all(), asio::detached);
  return {};
}

Result<Listener::Policy> Listener::load_policy(const ListenerSettings& settings) const {
  const bool has_tls = !settings.tls.certificate.empty();
  if (!on_loopback_ && !has_tls && (!service_.allow_list_suffices || settings.allow.empty())) {
    return fail(
        Fault::kForbidden, service_.name,
        fmt::format("{} is not a loopback address, so the configuration must give it a TLS certificate{}",
                    settings.address.host, service_.allow_list_suffices ? " or an `allow` list" : ""));
  }
  Policy policy;
  for (const std::string& text : settings.allow) {
    const auto network = Network::parse(text);
    if (!network) {
      return fail(Fault::kInvalid, service_.name,
                  fmt::format("'{}' is not an address or a CIDR block", text));
    }
    policy.allowed.push_back(*network);
  }
  REFLEXD_TRY(policy.tls, has_tls ? server_tls(settings.tls) : nullptr);
  return policy;
}

void Listener::enforce_deadlines() {
  const auto now = Link::Clock::now();
  for (Link& link : links_) link.enforce_deadline(now);
}

void Listener::drain() {
  boost::system::error_code already_closed;
  std::ignore = acceptor_.close(already_closed);
  for (Link& link : links_) link.close_when_answered();
}

Task<> Listener::accept_all() {
  asio::steady_timer pause(acceptor_.get_executor());
  while (acceptor_.is_open()) {
    boost::system::error_code error;
    tcp::socket socket = co_await acceptor_.async_accept(asio::redirect_error(asio::use_awaitable, error));
    if (!acceptor_.is_open()) break;
    if (!error) {
      admit(std::move(socket));
      continue;
    }
    // Usually there are no descriptors left, and trying again at once would spin.
    spdlog::warn("{}: cannot accept a connection: {}", service_.name, error.message());
    pause.expires_after(std::chrono::milliseconds(100));
    co_await pause.async_wait(asio::use_awaitable);
  }
}

void Listener::admit(tcp::socket socket) {
  boost::system::error_code gone;
  std::string peer = socket.remote_endpoint(gone).address().to_string();
  if (gone) return;
  const Network address = Network::parse(peer).value();
  if (!policy_.allowed.empty() && std::ranges::none_of(policy_.allowed, [&](const Network& network) {
        return network.contains(address);
      })) {
    spdlog::warn("{}: refused {}, which is not in the allow list", service_.name, peer);
    return;
  }
  if (links_.size() >= allowance_.limits.connections && !make_room()) {
    spdlog::warn("{}: refused {}, because {} connections are busy", service_.name, peer, links_.size());
    // A new socket's buffer takes these few bytes without blocking.
    if (!policy_.tls) socket.send(asio::buffer(service_.busy()), 0, gone);
    return;
  }
  std::ignore = socket.set_option(tcp::no_delay(true), gone);
  std::ignore = socket.set_option(asio::socket_base::keep_alive(true), gone);
  links_.emplace_front(std::move(socket), policy_.tls, std::move(peer), allowance_);
  asio::co_spawn(acceptor_.get_executor(), run(links_.begin()), asio::detached);
}

// Silent connections must not shut out a working sender, so the one that has earned least gives way.
bool Listener::make_room() {
  const auto worth = [](const Link& link) { return std::pair(link.has_been_answered(), link.last_heard()); };
  const auto quiet_since = Link::Clock::now() - std::chrono::seconds(1);
  Link* least = nullptr;
  for (Link& link : links_) {
    if (!link.is_reading() || link.is_closing()) continue;
    if (least == nullptr || worth(link) < worth(*least)) least = &link;
  }
  if (least == nullptr || least->last_heard() > quiet_since) return false;
  least->close_when_answered();
  return true;
}

Task<> Listener::run(std::list<Link>::iterator link) {
  try {
    const bool greeted = co_await link->greet();
    if (greeted) {
      co_await service_.serve(*link);
    } else {
      spdlog::warn("{}: the TLS handshake with {} failed", service_.name, link->peer());
    }
  } catch (const std::exception&) {
    spdlog::error("{}: a defect ended the connection with {}", service_.name, link->peer());
  }
  links_.erase(link);
}

}  // namespace reflexd::daemon
