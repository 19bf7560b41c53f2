package io.pgtrial.service.warehouse;

import static java.util.Objects.requireNonNull;

import com.zaxxer.hikari.HikariDataSource;
import com.zaxxer.hikari.metrics.micrometer.MicrometerMetricsTrackerFactory;
import io.micrometer.core.instrument.binder.MeterBinder;
import io.pgtrial.api.Words;
import io.pgtrial.launch.DatabaseUrl;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.time.Duration;
import java.util.EnumMap;
import java.util.Map;
import org.springframework.beans.factory.DisposableBean;
import org.springframework.context.annotation.Bean;
import org.springframework.jdbc.datasource.AbstractDataSource;
import org.springframework.stereotype.Component;

/**
 * The warehouse as one data source, with a pool of connections behind it for each {@link Bulkhead}.
 */
@Component
class ConnectionPools extends AbstractDataSource implements DisposableBean {
  private final Map<Bulkhead, HikariDataSource> pools = new EnumMap<>(Bulkhead.class);

  ConnectionPools(DatabaseUrl warehouse) {
    for (Bulkhead bulkhead : Bulkhead.values()) {
      HikariDataSource pool = new HikariDataSource();
      pool.setPoolName(Words.of(bulkhead));
      pool.setJdbcUrl(warehouse.jdbcUrl());
      warehouse.credentials().forEach(pool::addDataSourceProperty);
      pool.setMinimumIdle(1);
      pool.setMaximumPoolSize(bulkhead.connections);
      pool.setConnectionTimeout(Duration.ofSeconds(5).toMillis());
      pools.put(bulkhead, pool);
    }
  }

  @Override
  public Connection getConnection() throws SQLException {
    return requireNonNull(pools.get(Bulkhead.current())).getConnection();
  }

  @Override
  public Connection getConnection(String user, String password) throws SQLException {
    throw new SQLFeatureNotSupportedException("the pools connect as the warehouse's owner only");
  }

  @Bean
  MeterBinder poolMeters() {
    return meters ->
        pools
            .values()
            .forEach(
                pool -> pool.setMetricsTrackerFactory(new MicrometerMetricsTrackerFactory(meters)));
  }

  @Override
  public void destroy() {
    pools.values().forEach(HikariDataSource::close);
  }
}
