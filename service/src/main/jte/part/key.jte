@param io.pgtrial.service.charts.Key key
<span class="key"><svg class="${key.colour()}" width="20" height="12" aria-hidden="true"><line x1="0" x2="20" y1="6" y2="6"/></svg><span>${key.name()}</span></span>
