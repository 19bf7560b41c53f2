@import io.pgtrial.service.html.Frame
@param Frame frame
@param String model
@template.layout(frame = frame, content = @`
  <div class="card narrow">
    <h1>${frame.title()}</h1>
    <p>${model}</p>
    <a href="${Frame.link("/runs")}">Back to the runs</a>
  </div>
`)
