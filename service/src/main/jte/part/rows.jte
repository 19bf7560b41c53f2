@param io.pgtrial.service.charts.RowChart chart
!{var axis = chart.axis();}
<figure class="rows">
  <figcaption>${chart.title()}</figcaption>
  @for(var row : chart.rows())
    <div class="row">
      @template.part.key(key = row.key())
      <svg class="marks ${row.key().colour()}" width="100%" height="36" aria-hidden="true">
        @for(var tick : axis.ticks())<line class="grid" x1="${axis.x(tick.value())}" x2="${axis.x(tick.value())}" y1="0" y2="100%"/>@endfor
        @if(chart.band() != null)
          <rect class="band" x="${axis.x(chart.band().from())}" width="${axis.width(chart.band().from(), chart.band().to())}" y="0" height="100%"/>
          <line class="rule" x1="${axis.x(chart.band().middle())}" x2="${axis.x(chart.band().middle())}" y1="0" y2="100%"/>
        @endif
        @for(var span : row.spans())
          <svg y="50%" class="inner"><rect class="span ${span.colour()}" x="${axis.x(span.from())}" width="${axis.width(span.from(), span.to())}" y="${span.thin() ? -2 : -10}" height="${span.thin() ? 4 : 20}"><title>${span.title()}</title></rect></svg>
          @if(span.from() < axis.from())<text class="clipped" x="0" y="50%" dy="6" text-anchor="end">‹</text>@endif
          @if(span.to() > axis.to())<text class="clipped" x="100%" y="50%" dy="6">›</text>@endif
        @endfor
        @for(var dot : row.dots())
          <circle class="${dot.faint() ? "faint" : "estimate"}" cx="${axis.x(dot.value())}" cy="50%" r="${dot.faint() ? 5 : 6}"><title>${dot.title()}</title></circle>
        @endfor
      </svg>
      <span class="note">${row.note()}</span>
    </div>
  @endfor
  <div class="row axis">
    <div class="marks">
      <svg width="100%" height="18" aria-hidden="true">
        @for(var tick : axis.ticks())<text x="${axis.x(tick.value())}" y="14" text-anchor="middle">${tick.label()}</text>@endfor
      </svg>
      <div class="unit">${axis.title()}</div>
    </div>
  </div>
  @if(!chart.legend().isEmpty())
    <div class="legend">@for(var key : chart.legend())@template.part.key(key = key)@endfor</div>
  @endif
</figure>
