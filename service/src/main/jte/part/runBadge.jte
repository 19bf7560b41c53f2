@import io.pgtrial.api.run.Outcome
@import io.pgtrial.api.run.RunStatus
@param boolean imported
@param RunStatus status
@param Outcome outcome
@param boolean gated
<%-- Without a gate there was nothing to pass. A run that broke off shows its outcome, error, so that "failed" always means a gate. --%>
@template.part.badge(word = imported ? "imported" : status == RunStatus.FAILED || (status == RunStatus.COMPLETED && (gated || outcome != Outcome.PASSED)) ? outcome : status)
