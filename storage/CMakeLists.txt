reflexd_layer(storage
  PUBLIC reflexd_engine
  PRIVATE Boost::headers PkgConfig::libpqxx PkgConfig::libpq PkgConfig::libzstd spdlog::spdlog)
reflexd_embed(reflexd_storage storage_files *.sql *.zdict)
