@import io.pgtrial.report.Figures
@import io.pgtrial.service.html.Frame
@param Frame frame
@param io.pgtrial.api.Page<io.pgtrial.api.nightly.Channel> model
@template.layout(frame = frame, content = @`
  <h1>Channels</h1>
  <p class="muted">Make or change one with <code>pgtrial channel set NAME</code>. Its URL and its secret are never shown.</p>
  @if(model.items().isEmpty())<p class="card empty">There is no channel, so no plan can notify anyone.</p>@endif
  @for(var channel : model.items())
    <section class="card">
      <h2>${channel.name()}</h2>
      <dl>
        <dt>Format</dt><dd>${channel.format().toString()}, ${channel.signed() ? "signed" : "not signed"}</dd>
        @for(var delivery : channel.deliveries())
          <dt>${Frame.time(delivery.createdAt())}</dt>
          <dd>
            @template.part.badge(word = delivery.state().toString())
            @if(delivery.runId() != null)<a href="${Frame.link("/runs/" + delivery.runId())}">Run</a>@endif
            @if(delivery.lastError() != null)After ${Figures.count(delivery.attempts(), "attempt")}: ${delivery.lastError()}.@endif
          </dd>
        @endfor
      </dl>
    </section>
  @endfor
  @if(model.nextCursor() != null)<a class="button" href="${Frame.link("/channels", "cursor", model.nextCursor())}">More channels</a>@endif
`)
