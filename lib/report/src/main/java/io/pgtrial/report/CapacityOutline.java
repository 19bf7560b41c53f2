package io.pgtrial.report;

import io.pgtrial.api.capacity.CapacityReport;
import io.pgtrial.report.Block.Beside;
import io.pgtrial.report.Block.Part;
import io.pgtrial.report.Block.Sentence;
import io.pgtrial.report.Block.Tone;
import io.pgtrial.report.Outline.Medium;
import java.util.List;
import java.util.UUID;
import java.util.function.Function;

/** The outline of the organisation's report on capacity. */
public final class CapacityOutline {
  private CapacityOutline() {}

  public static Outline of(CapacityReport report, Medium medium, Charts charts) {
    // A terminal has no link that could hold the whole of a run's id.
    Function<UUID, String> run =
        id -> medium == Medium.TERMINAL ? id.toString() : "run " + id.toString().substring(0, 8);
    return new Outline(
        CapacityWording.headline(report),
        report.services().isEmpty()
            ? List.of(RunOutline.notes(report.notes()))
            : List.of(
                new Sentence(CapacityWording.answer(report), Tone.ANSWER),
                Part.of(
                    "Services, the most at risk first",
                    CapacityWording.services(report, run),
                    new Beside(charts.at(Charts.Place.HEADROOM))),
                RunOutline.notes(report.notes()),
                Part.of(
                    "Teams and cost",
                    CapacityWording.totals(report),
                    new Beside(charts.at(Charts.Place.COST))),
                Part.of(
                    "Options, each sized for the horizon", CapacityWording.options(report, run)),
                Part.of("The measurements", new Beside(charts.at(Charts.Place.LATENCY_BY_RATE)))));
  }
}
