package io.pgtrial.service.warehouse;

import com.zaxxer.hikari.HikariDataSource;
import io.pgtrial.api.launch.DatabaseUrl;
import java.time.Duration;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

@Configuration(proxyBeanMethods = false)
class ConnectionPool {
  @Bean
  @ConfigurationProperties("spring.datasource.hikari")
  HikariDataSource dataSource(DatabaseUrl warehouse) {
    HikariDataSource pool = new HikariDataSource();
    pool.setJdbcUrl(warehouse.jdbcUrl());
    warehouse.credentials().forEach(pool::addDataSourceProperty);
    pool.setMinimumIdle(2);
    pool.setConnectionTimeout(Duration.ofSeconds(5).toMillis());
    return pool;
  }
}
