@import io.pgtrial.report.StatementWording
@param StatementWording statements
<%-- A grid of details elements, since a table's row cannot open without a script. --%>
<section class="card">
  <h2>Statements, worst first</h2>
  <div class="scroll" role="region" aria-label="Statements" tabindex="0">
    <div class="statements">
      <div class="cells headings">@for(var heading : StatementWording.HEADINGS)<span>${heading}</span>@endfor</div>
      @for(var row : statements.rows())
        <details open="${row.behavesDifferently()}">
          <summary class="cells ${row.behavesDifferently() ? "changed" : ""}">@for(var cell : statements.cells(row))<span>${cell}</span>@endfor</summary>
          <pre tabindex="0">${row.text()}</pre>
          @if(!StatementWording.findings(row).isEmpty())<pre tabindex="0">${String.join("\n", StatementWording.findings(row))}</pre>@endif
          @if(!StatementWording.counts(row).isEmpty())<p>In one execution: ${StatementWording.counts(row).replace(" -> ", " → ")}</p>@endif
          <div class="columns">
            @if(row.work().baselinePlan() != null)<figure><figcaption>Plan on ${row.baseline()}</figcaption><pre tabindex="0">${row.work().baselinePlan()}</pre></figure>@endif
            @if(row.work().variantPlan() != null)<figure><figcaption>Plan on ${row.variant()}</figcaption><pre tabindex="0">${row.work().variantPlan()}</pre></figure>@endif
          </div>
        </details>
      @endfor
    </div>
  </div>
</section>
