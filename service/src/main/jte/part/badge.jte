@param java.io.Serializable word
@if(word != null)<span class="badge ${word.toString()}">${word.toString()}</span>@endif
