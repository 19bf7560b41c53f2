@import io.pgtrial.service.html.Frame
@param Frame frame
@param io.pgtrial.service.access.SignInPages.Form model
@template.layout(frame = frame, content = @`
  <form class="card narrow" method="post" action="${Frame.link("/sign-in")}">
    <h1>Sign in</h1>
    @if(model.error() != null)<p class="refusal" role="alert">${model.error()}</p>@endif
    @if(model.provider() != null)<p><a class="button primary" href="${Frame.link(model.provider(), "next", model.next())}">Sign in with your organisation's account</a></p>@endif
    <input type="hidden" name="_csrf" value="${frame.csrfToken()}">
    <input type="hidden" name="next" value="${model.next()}">
    <label for="token">Token</label>
    <input id="token" name="token" type="password" autocomplete="current-password" required autofocus>
    <button class="${model.provider() == null ? "primary" : null}">Sign in</button>
    <p class="muted">An admin makes one with <code>pgtrial token create</code>. Or open the link that <code>pgtrial up</code> or <code>pgtrial sign-in</code> prints.</p>
  </form>
`)
