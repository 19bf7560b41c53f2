@import io.pgtrial.service.html.Frame
@import io.pgtrial.report.CapacityWording
@param Frame frame
@param io.pgtrial.service.capacity.CapacityCharts model
!{var report = model.report();}
@template.layout(frame = frame, content = @`
  <div class="heading">
    <h1>Capacity</h1>
    @if(!frame.standalone() && !report.services().isEmpty())
      <div class="actions">
        <a class="button" download="pgtrial-capacity.html" href="${Frame.link("/")}api/v1/capacity?format=html">Download the report</a>
        <a class="button" download="pgtrial-capacity.csv" href="${Frame.link("/")}api/v1/capacity?format=csv">CSV</a>
      </div>
    @endif
  </div>
  @if(report.services().isEmpty())
    <p class="card empty">
      There is no planner's file yet. Run a plan with an <code>slo</code>, then send each service's demand with <code>pgtrial capacity FILE</code>.
      <code>examples/capacity</code> has both.
    </p>
  @else
    <p class="answer">${CapacityWording.answer(report)}</p>
    <p class="muted">${CapacityWording.headline(report)}.</p>
    <section class="card">
      <h2>Services, the most at risk first</h2>
      @template.part.table(rows = CapacityWording.services(report, CapacityWording::shortName), title = "Services",
          runs = frame.standalone() ? null : CapacityWording.runsOfServices(report),
          alarming = index -> report.services().get(index).current().runsOutWithin(report.horizonMonths()))
      @for(var chart : model.headroom().stream().toList())@template.part.lines(chart = chart)@endfor
    </section>
    <section class="card notes"><h2>Before you trust it</h2><ul>@for(var note : report.notes())<li>${note}</li>@endfor</ul></section>
    <section class="card">
      <h2>Teams and cost</h2>
      @template.part.table(rows = CapacityWording.totals(report), title = "Teams")
      @for(var chart : model.cost().stream().toList())@template.part.rows(chart = chart)@endfor
    </section>
    !{var options = CapacityWording.options(report, CapacityWording::shortName);}
    @if(options.size() > 1)
      <section class="card"><h2>Options, each sized for the horizon</h2>@template.part.table(rows = options, title = "Options", runs = frame.standalone() ? null : CapacityWording.runsOfOptions(report))</section>
    @endif
    @if(!model.measurements().isEmpty())
      <section class="card">
        <h2>The measurements</h2>
        <div class="columns">@for(var chart : model.latencyByRate())@template.part.lines(chart = chart)@endfor</div>
      </section>
    @endif
  @endif
`)
