reflexd_layer(engine
  PUBLIC fmt::fmt tl::expected Threads::Threads
  PRIVATE Boost::headers Eigen3::Eigen OpenSSL::Crypto PkgConfig::libsodium PkgConfig::libutf8proc PkgConfig::libzip
          PkgConfig::re2 pugixml::pugixml ${CCTZ_LIBRARY} ${CSV_LIBRARY})
reflexd_embed(reflexd_engine engine_files *.tsv *.json *.mustache)
