package io.pgtrial.service.nightly;

import com.github.kagkarlsson.scheduler.SchedulerClient;
import com.github.kagkarlsson.scheduler.task.TaskInstance;
import java.time.Instant;
import java.util.UUID;
import javax.sql.DataSource;
import org.springframework.jdbc.datasource.TransactionAwareDataSourceProxy;
import org.springframework.stereotype.Component;

/**
 * Queues tasks in the warehouse, as part of the caller's transaction. The {@link TaskRunner} of
 * some replica executes each.
 */
@Component
class TaskQueue {
  static final String TABLE = "control.scheduled_tasks";

  private final SchedulerClient client;

  TaskQueue(DataSource warehouse) {
    this.client =
        SchedulerClient.Builder.create(new TransactionAwareDataSourceProxy(warehouse))
            .tableName(TABLE)
            .build();
  }

  void add(String task, UUID instance, Instant dueAt) {
    client.scheduleIfNotExists(new TaskInstance<Void>(task, instance.toString()), dueAt);
  }
}
