@import io.pgtrial.api.Json
@import io.pgtrial.report.Block
@import io.pgtrial.service.charts.*
@import io.pgtrial.service.html.Frame
@import io.pgtrial.service.runview.*
@param Frame frame
@param java.util.List<? extends Block> blocks
<%-- Renders the blocks of an outline. --%>
@for(Block block : blocks)
  @if(block instanceof Block.Sentence sentence)
    <p class="${sentence.tone() == Block.Tone.ANSWER ? "answer" : sentence.tone() == Block.Tone.MUTED ? "muted" : null}">${sentence.text().replace(" -> ", " → ")}</p>
  @elseif(block instanceof Block.Bullets bullets)
    <ul>@for(var item : bullets.items())<li>${item.replace(" -> ", " → ")}</li>@endfor</ul>
  @elseif(block instanceof Block.Code code)
    <figure>@if(!code.caption().isEmpty())<figcaption>${code.caption()}</figcaption>@endif<pre tabindex="0">${code.text()}</pre></figure>
  @elseif(block instanceof Block.Part fold && (fold.tone() == Block.Tone.FOLDED || fold.tone() == Block.Tone.UNFOLDED))
    <details open="${fold.tone() == Block.Tone.UNFOLDED || frame.standalone()}"><summary>${fold.heading()}</summary>@template.part.blocks(frame = frame, blocks = fold.blocks())</details>
  @elseif(block instanceof Block.Part part)
    <section class="card${part.tone() == Block.Tone.CAUTION ? " notes" : ""}"><h2>${part.heading()}</h2>@template.part.blocks(frame = frame, blocks = part.blocks())</section>
  @elseif(block instanceof Block.Beside beside)
    <div class="columns">@template.part.blocks(frame = frame, blocks = beside.blocks())</div>
  @elseif(block instanceof Block.Table table)
    @template.part.table(frame = frame, table = table)
  @elseif(block instanceof LineChart lines)
    @template.part.lines(chart = lines)
  @elseif(block instanceof RowChart rows)
    @template.part.rows(chart = rows)
  @elseif(block instanceof HeatMap heat)
    @template.part.heat(map = heat)
  @elseif(block instanceof Curves curves)
    <figure><figcaption>${curves.title()}</figcaption><div data-curves="${Json.write(curves)}"></div></figure>
  @endif
@endfor
