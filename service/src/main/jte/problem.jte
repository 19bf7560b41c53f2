@param io.pgtrial.service.html.Frame frame
@param String model
@template.layout(frame = frame, content = @`
  <div class="card narrow">
    <h1>${frame.title()}</h1>
    <p>${model}</p>
    <a href="/runs">Back to the runs</a>
  </div>
`)
