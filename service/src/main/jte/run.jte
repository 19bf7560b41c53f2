@import io.pgtrial.api.Json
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
  <p class="muted">
    Submitted by ${report.run().submittedBy()} at ${Frame.time(report.run().submittedAt())}.
    @if(report.run().imported())It was measured at ${Frame.time(report.run().endedAt())}.@endif
    @template.part.labels(labels = report.run().labels())
  </p>
  @if(!report.run().status().ended() && !frame.standalone())
    <section class="card" id="live" data-events="${Frame.link("/")}api/v1/runs/${report.run().id().toString()}/events" data-keys="${Json.write(model.keys())}">
      <h2>Progress</h2>
      <progress max="${report.run().progress().trialsTotal()}" value="${report.run().progress().trialsDone()}" aria-labelledby="activity"></progress>
      <p id="activity" role="status">${report.run().progress().activity()}</p>
      <div class="columns" id="live-curves"></div>
    </section>
  @endif
  @template.part.blocks(frame = frame, blocks = model.outline().blocks())
`)
