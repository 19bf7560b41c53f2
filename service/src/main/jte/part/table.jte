@import io.pgtrial.service.html.Frame
@import java.util.List
@param List<List<String>> rows
@param String title
@param List<java.util.Optional<java.util.UUID>> runs = null
@param java.util.function.IntPredicate alarming = null
<%-- The first row holds the headings. A row's last cell links to its run, if runs has one for it.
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
              @if(runs != null && column == row.size() - 1 && runs.get(index - 1).isPresent())
                <td data-heading="${rows.getFirst().get(column)}"><a href="${Frame.link("/")}runs/${runs.get(index - 1).orElseThrow().toString()}">${cell}</a></td>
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
