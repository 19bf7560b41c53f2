@import io.pgtrial.service.html.Frame
@import java.util.List
@param List<List<String>> rows
@param String title
@param boolean linksRuns = false
@param java.util.function.IntPredicate alarming = null
<%-- The first row holds the headings. With linksRuns, a row's last cell may end in the id of a run.
     The predicate picks the rows that stand out, counted from 0 below the headings. --%>
@if(rows.size() > 1)
  <div class="scroll" role="region" aria-label="${title}" tabindex="0">
    <table class="stacks">
      <thead><tr>@for(var heading : rows.getFirst())<th scope="col">${heading}</th>@endfor</tr></thead>
      <tbody>
        @for(int index = 1; index < rows.size(); index++)
          !{var row = rows.get(index);}
          <tr class="${alarming != null && alarming.test(index - 1) ? "alarm" : null}">
            @for(int column = 0; column < row.size(); column++)
              !{var cell = row.get(column);}
              @if(linksRuns && column == row.size() - 1 && cell.contains(", "))
                <td data-heading="${rows.getFirst().get(column)}"><a href="${Frame.link("/")}runs/${cell.substring(cell.indexOf(", ") + 2)}">${cell.substring(0, cell.indexOf(", "))}</a></td>
              @else
                <td data-heading="${rows.getFirst().get(column)}" class="${cell.length() <= 12 ? "short" : null}">${cell}</td>
              @endif
            @endfor
          </tr>
        @endfor
      </tbody>
    </table>
  </div>
@endif
