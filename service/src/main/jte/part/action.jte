@import io.pgtrial.service.html.Frame
@param Frame frame
@param String path
@param String label
@param String whyNot = null
<%-- A control that the visitor may not use stays in its place, with the reason. --%>
<form class="action" method="post" action="${Frame.link(path)}">
  <input type="hidden" name="_csrf" value="${frame.csrfToken()}">
  <button disabled="${whyNot != null}">${label}</button>
  @if(whyNot != null)<small>${whyNot}</small>@endif
</form>
