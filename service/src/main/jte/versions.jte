@param io.pgtrial.service.html.Frame frame
@param java.util.List<io.pgtrial.service.charts.RowChart> model
@template.layout(frame = frame, content = @`
  <h1>17 against 18</h1>
  @if(model.isEmpty())
    <p class="card empty">No run has compared the two yet. <a href="/runs/new">The quick start</a> does, in about 3 minutes.</p>
  @else
    <p class="muted">
      By workload, by 18's <code>io_method</code>, and by each host's <code>storage</code> label. A faint dot is one comparison in one run, and the
      solid one their geometric mean. Runs that share a workload's name can differ in size and settings, so the mean is a summary and no verdict.
      Results from emulated hardware have charts of their own.
    </p>
    @for(var chart : model)<section class="card">@template.part.rows(chart = chart)</section>@endfor
  @endif
`)
