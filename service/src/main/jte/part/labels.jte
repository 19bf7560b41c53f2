@param java.util.Map<String, String> labels
@for(var label : labels.entrySet())<span class="label">${label.getKey()}=${label.getValue()}</span> @endfor
