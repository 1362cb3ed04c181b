package views

import "relevo/models"

// tone is a CSS class that colours a component.
type tone = string

const (
	quiet tone = "quiet"
	info  tone = "info"
	good  tone = "good"
	warn  tone = "warn"
	bad   tone = "bad"
)

// look is how a state is drawn. The icon is a symbol in static/icons.svg.
type look struct {
	tone tone
	icon string
}

var stateLooks = map[models.State]look{
	models.Waiting:     {warn, "waiting"},
	models.Running:     {info, "running"},
	models.Done:        {good, "done"},
	models.Skipped:     {quiet, "skipped"},
	models.Dead:        {bad, "dead"},
	models.Discarded:   {quiet, "discarded"},
	models.Compensated: {warn, "compensated"},
}

var letterLooks = map[models.LetterState]look{
	models.LetterOpen:      {bad, "dead"},
	models.LetterReplayed:  {info, "retry"},
	models.LetterResolved:  {good, "done"},
	models.LetterDiscarded: {quiet, "discarded"},
}
