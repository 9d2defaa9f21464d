#include "engine/base/digest.hpp"

#include <array>
#include <memory>
#include <stdexcept>

#include <openssl/evp.h>
#include <sodium/utils.h>

namespace reflexd {
namespace {

const unsigned char* as_unsigned(std::string_view bytes) {
  return reinterpret_cast<const unsigned char*>(bytes.data());
}

unsigned char* as_unsigned(std::string& bytes) {
  return reinterpret_cast<unsigned char*>(bytes.data());
}

// OpenSSL's SHA-256 uses the processor's instructions, which libsodium's does not.
class Sha256 {
 public:
  Sha256() {
    static const std::unique_ptr<EVP_MD, decltype(&EVP_MD_free)> algorithm(
        EVP_MD_fetch(nullptr, "SHA256", nullptr), EVP_MD_free);
    require(EVP_DigestInit_ex2(context_, algorithm.get(), nullptr));
  }

  void add(std::string_view bytes) { require(EVP_DigestUpdate(context_, bytes.data(), bytes.size())); }

  std::string finish() {
    std::string digest(32, '\0');
    require(EVP_DigestFinal_ex(context_, as_unsigned(digest), nullptr));
    return digest;
  }

 private:
  static void require(int status) {
    if (status != 1) throw std::runtime_error("OpenSSL cannot compute SHA-256");
  }

  // Making one takes as long as a short digest. No thread has two digests in progress.
  static EVP_MD_CTX* context_of_thread() {
    thread_local const std::unique_ptr<EVP_MD_CTX, decltype(&EVP_MD_CTX_free)> context(EVP_MD_CTX_new(),
                                                                                       EVP_MD_CTX_free);
    return context.get();
  }

  EVP_MD_CTX* context_ = context_of_thread();
};

}  // namespace

std::string sha256(std::string_view bytes) {
  Sha256 hash;
  hash.add(bytes);
  return hash.finish();
}

std::string sha256_of_fields(std::initializer_list<std::string_view> fields) {
  Sha256 hash;
  for (const std::string_view field : fields) {
    std::array<char, 8> length{};
    for (std::size_t i = 0; i < length.size(); ++i) {
      length[i] = static_cast<char>(field.size() >> (56 - 8 * i));
    }
    hash.add({length.data(), length.size()});
    hash.add(field);
  }
  return hash.finish();
}

std::string to_hex(std::string_view bytes) {
  std::string hex(2 * bytes.size(), '\0');
  sodium_bin2hex(hex.data(), hex.size() + 1, as_unsigned(bytes), bytes.size());
  return hex;
}

std::optional<std::string> from_hex(std::string_view hex) {
  std::string bytes(hex.size() / 2, '\0');
  if (hex.empty()) return bytes;
  if (sodium_hex2bin(as_unsigned(bytes), bytes.size(), hex.data(), hex.size(), nullptr, nullptr, nullptr) !=
      0) {
    return std::nullopt;
  }
  return bytes;
}

std::string to_base64(std::string_view bytes) {
  std::string text(sodium_base64_encoded_len(bytes.size(), sodium_base64_VARIANT_ORIGINAL) - 1, '\0');
  sodium_bin2base64(text.data(), text.size() + 1, as_unsigned(bytes), bytes.size(),
                    sodium_base64_VARIANT_ORIGINAL);
  return text;
}

std::optional<std::string> from_base64(std::string_view text) {
  std::string bytes(text.size(), '\0');
  std::size_t size = 0;
  if (!text.empty() && sodium_base642bin(as_unsigned(bytes), bytes.size(), text.data(), text.size(),
                                         " \t\r\n", &size, nullptr, sodium_base64_VARIANT_ORIGINAL) != 0) {
    return std::nullopt;
  }
  bytes.resize(size);
  return bytes;
}

}  // namespace reflexd
