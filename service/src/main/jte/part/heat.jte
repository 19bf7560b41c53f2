@param io.pgtrial.service.runview.HeatMap map
<figure>
  <figcaption>Speedup by setting; shaded only where there is a verdict</figcaption>
  <div class="scroll" role="region" aria-label="Speedup by setting" tabindex="0">
    <table class="heat">
      <thead><tr><td>${map.setting()}</td>@for(var column : map.columns())<th scope="col">${column}</th>@endfor</tr></thead>
      <tbody>
        @for(var row : map.rows().entrySet())
          <tr>
            <th scope="row">${row.getKey()}</th>
            @for(var column : map.columns())
              !{var cell = row.getValue().get(column);}
              @if(cell == null)<td></td>@else<td class="${cell.shade()}">${cell.speedup()} <small>${cell.detail()}</small></td>@endif
            @endfor
          </tr>
        @endfor
      </tbody>
    </table>
  </div>
</figure>
