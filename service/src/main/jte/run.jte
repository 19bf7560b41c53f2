@import io.pgtrial.api.Json
@import io.pgtrial.report.*
@import io.pgtrial.service.html.Frame
@param Frame frame
@param io.pgtrial.service.runview.RunView model
!{var report = model.report();}
@template.layout(frame = frame, content = @`
  <div class="heading">
    <h1>${report.run().name()} @template.part.runBadge(imported = report.run().imported(), status = report.run().status(), outcome = report.run().outcome(), gated = !report.findings().gates().isEmpty())</h1>
    @if(!frame.standalone())
      <div class="actions">
        @if(report.run().status().ended())
          <a class="button" download="pgtrial-${report.run().id().toString()}.html" href="${Frame.link("/")}api/v1/runs/${report.run().id().toString()}/report?format=html">Download the report</a>
          <a class="button" download="pgtrial-${report.run().id().toString()}.csv" href="${Frame.link("/")}api/v1/runs/${report.run().id().toString()}/report?format=trials-csv">Trials as CSV</a>
          @if(!report.run().imported())
            @if(frame.whyNotToChange(report.run().submittedBy()) == null)<a class="button" href="${Frame.link("/runs/new", "from", report.run().id().toString())}">Edit the plan</a>@endif
            @template.part.action(frame = frame, path = "/runs/" + report.run().id() + "/again?key=" + java.util.UUID.randomUUID(), label = "Run again", whyNot = frame.maySubmit() ? frame.whyNotToChange(report.run().submittedBy()) : frame.whyNotToSubmit())
          @endif
          @template.part.action(frame = frame, path = "/runs/" + report.run().id() + "/exclusion?excluded=" + !report.run().excluded(),
              label = report.run().excluded() ? "Include in history" : "Exclude from history", whyNot = frame.whyNotToChange(report.run().submittedBy()))
        @else
          @template.part.action(frame = frame, path = "/runs/" + report.run().id() + "/cancel", label = "Cancel the run", whyNot = frame.whyNotToChange(report.run().submittedBy()))
        @endif
      </div>
    @endif
  </div>
  <p class="answer">${report.run().status().ended() || frame.standalone() ? Answer.of(report) : "The verdicts come when the run ends, since judging it early would make false winners likelier."}</p>
  !{var statements = new StatementWording(report);}
  @if(!statements.summary().isEmpty())<ul>@for(var line : statements.summary())<li>${line}</li>@endfor</ul>@endif
  <p class="muted">
    Run ${report.run().id().toString()}, submitted by ${report.run().submittedBy()} at ${Frame.time(report.run().submittedAt())}${report.run().status().ended() ? ": " + Wording.headline(report) : ""}.
    @if(report.run().imported())It was measured at ${Frame.time(report.run().endedAt())}.@endif
    @template.part.labels(labels = report.run().labels())
  </p>
  @if(report.run().reason() != null && report.run().reason().contains("\n"))<pre>${report.run().reason()}</pre>@endif

  @if(!report.run().status().ended() && !frame.standalone())
    <section class="card" id="live" data-events="${Frame.link("/")}api/v1/runs/${report.run().id().toString()}/events" data-keys="${Json.write(model.keys())}">
      <h2>Progress</h2>
      <progress max="${model.progress().trialsTotal()}" value="${model.progress().trialsDone()}" aria-labelledby="activity"></progress>
      <p id="activity" role="status">${model.progress().activity()}</p>
      <div class="columns" id="live-curves"></div>
    </section>
  @endif

  @for(var recommendation : Recommendations.byHeading(report).entrySet())
    <section class="card">
      <h2>${recommendation.getKey()}</h2>
      <p>${recommendation.getValue().advice()}</p>
      @if(!recommendation.getValue().postgresqlConf().isEmpty())<pre>${String.join("\n", recommendation.getValue().postgresqlConf())}</pre>@endif
    </section>
  @endfor
  @if(!report.findings().gates().isEmpty())
    <section class="card"><h2>Gates</h2>@template.part.table(rows = Wording.gateTable(report.findings().gates()), title = "Gates", alarming = index -> report.findings().gates().get(index).outcome() == io.pgtrial.api.run.Outcome.FAILED)</section>
  @endif
  @if(!statements.rows().isEmpty())@template.part.statements(statements = statements)@endif
  !{var notes = NothingCompared.otherNotes(report);}
  @if(!notes.isEmpty())
    <section class="card notes"><h2>Before you trust it</h2><ul>@for(var note : notes)<li>${note}</li>@endfor</ul></section>
  @endif
  @if(!report.findings().capacities().isEmpty())
    <section class="card">
      <h2>Capacity</h2>
      @template.part.table(rows = CapacityWording.measured(report.findings().capacities()), title = "Capacity")
      <div class="columns">@for(var chart : model.latencyByRate())@template.part.lines(chart = chart)@endfor</div>
    </section>
  @endif
  !{var byLatency = model.speedupByLatency();}
  @if(!byLatency.isEmpty())
    <section class="card">
      <h2>Emulated disks</h2>
      <div class="columns">@for(var chart : byLatency)@template.part.lines(chart = chart)@endfor</div>
    </section>
  @endif
  !{var sweeps = report.run().status().ended() ? model.throughputByClients() : java.util.List.<io.pgtrial.service.charts.LineChart>of();}
  @if(!sweeps.isEmpty())
    <section class="card">
      <h2>Scalability</h2>
      <div class="columns">@for(var chart : sweeps)@template.part.lines(chart = chart)@endfor</div>
      @template.part.table(rows = CapacityWording.scalability(report.findings().scalability()), title = "The Universal Scalability Law")
    </section>
  @endif
  @for(var scenario : model.scenarios())
    @template.part.scenario(view = scenario, unfolded = frame.standalone() || model.scenarios().size() == 1)
  @endfor
  !{var explanations = new Explanations(report.findings().comparisons()).shared();}
  @if(!explanations.isEmpty())
    <section class="card"><h2>Why</h2><ul>@for(var sentence : explanations)<li>${sentence.replace(" -> ", " → ")}</li>@endfor</ul></section>
  @endif
  @if(model.leftOut().size() > 1)
    <section class="card"><h2>Trials left out</h2>@template.part.table(rows = model.leftOut(), title = "Trials left out")</section>
  @endif
`)
