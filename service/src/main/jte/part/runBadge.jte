@import io.pgtrial.api.run.Outcome
@import io.pgtrial.api.run.RunStatus
@param boolean imported
@param RunStatus status
@param Outcome outcome
@template.part.badge(word = imported ? "imported" : status == RunStatus.COMPLETED ? outcome : status)
