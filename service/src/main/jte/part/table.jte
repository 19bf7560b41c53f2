@import java.util.List
@param List<List<String>> rows
@param String title
@param boolean linksRuns = false
<%-- The first row holds the headings. With linksRuns, a row's last cell may end in the id of a run. --%>
@if(rows.size() > 1)
  <div class="scroll" role="region" aria-label="${title}" tabindex="0">
    <table>
      <thead><tr>@for(var heading : rows.getFirst())<th scope="col">${heading}</th>@endfor</tr></thead>
      <tbody>
        @for(var row : rows.subList(1, rows.size()))
          <tr>
            @for(int column = 0; column < row.size(); column++)
              !{var cell = row.get(column);}
              @if(linksRuns && column == row.size() - 1 && cell.contains(", "))
                <td><a href="/runs/${cell.substring(cell.indexOf(", ") + 2)}">${cell.substring(0, cell.indexOf(", "))}</a></td>
              @else
                <td class="${cell.length() <= 12 ? "short" : null}">${cell}</td>
              @endif
            @endfor
          </tr>
        @endfor
      </tbody>
    </table>
  </div>
@endif
