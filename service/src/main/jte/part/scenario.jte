@import io.pgtrial.api.Json
@import io.pgtrial.report.*
@import io.pgtrial.api.run.*
@param io.pgtrial.service.runview.ScenarioView view
@param boolean unfolded
!{var section = view.section();}
<section class="card">
  <h2>${section.caption()}</h2>
  @for(var chart : view.forest().stream().toList())@template.part.rows(chart = chart)@endfor
  @if(view.heatMap() != null)
    <figure>
      <figcaption>Speedup by setting; shaded only where there is a verdict</figcaption>
      <div class="scroll" role="region" aria-label="Speedup by setting" tabindex="0">
        <table class="heat">
          <thead><tr><td>${view.heatMap().setting()}</td>@for(var column : view.heatMap().columns())<th scope="col">${column}</th>@endfor</tr></thead>
          <tbody>
            @for(var row : view.heatMap().rows().entrySet())
              <tr>
                <th scope="row">${row.getKey()}</th>
                @for(var column : view.heatMap().columns())
                  !{var cell = row.getValue().get(column);}
                  @if(cell == null)<td></td>@else<td class="${cell.shade()}">${cell.speedup()} <small>${cell.detail()}</small></td>@endif
                @endfor
              </tr>
            @endfor
          </tbody>
        </table>
      </div>
    </figure>
  @endif
  @for(var chart : view.trials().stream().toList())@template.part.rows(chart = chart)@endfor
  <div class="columns">
    @for(var curves : view.curves())
      <figure><figcaption>${curves.title()}</figcaption><div data-curves="${Json.write(curves)}"></div></figure>
    @endfor
    @for(var chart : view.percentiles().stream().toList())@template.part.lines(chart = chart)@endfor
  </div>
  @if(!view.resources().isEmpty() || section.comparisons().stream().anyMatch(row -> !row.why().differences().isEmpty()))
    <details open="${unfolded || section.comparisons().stream().anyMatch(row -> WhyWording.plans(row.why()).isPresent())}">
      <summary>Why: plans, waits, I/O and CPU</summary>
      @for(var chart : view.waits().stream().toList())@template.part.rows(chart = chart)@endfor
      @if(!view.resources().isEmpty())
        <figure>
          <figcaption>I/O and CPU, for each transaction</figcaption>
          @template.part.table(rows = view.resources(), title = "I/O and CPU")
        </figure>
      @endif
      @for(var row : section.comparisons())
        @if(!row.why().moved().isEmpty() || WhyWording.plans(row.why()).isPresent())
          <h3>@template.part.key(key = view.key(row.variant()))</h3>
          <ul>@for(var moved : row.why().moved())<li>${WhyWording.describe(moved).replace(" -> ", " → ")}, for each transaction</li>@endfor</ul>
          @for(var plans : WhyWording.plans(row.why()).stream().toList())
            <div class="columns">
              <figure><figcaption>Plan on ${row.baseline()}</figcaption><pre tabindex="0">${plans.baseline()}</pre></figure>
              <figure><figcaption>Plan on ${row.variant()}</figcaption><pre tabindex="0">${plans.variant()}</pre></figure>
            </div>
          @endfor
        @endif
      @endfor
    </details>
  @endif
</section>
