package io.pgtrial.agent.linux;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class CpusTest {
  @Test
  void theKernelsListsAreRead() {
    assertThat(Cpus.parse("\t0-2,8,10-11\n")).containsExactly(0, 1, 2, 8, 10, 11);
  }

  @Test
  void theThreadsOfACoreStandTogether() {
    assertThat(Cpus.byCore(List.of(0, 1, 2, 3), cpu -> cpu % 2).numbers())
        .containsExactly(0, 2, 1, 3);
  }
}
