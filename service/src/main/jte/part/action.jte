@param io.pgtrial.service.html.Frame frame
@param String path
@param String label
<form class="action" method="post" action="${path}">
  <input type="hidden" name="_csrf" value="${frame.csrfToken()}">
  <button>${label}</button>
</form>
