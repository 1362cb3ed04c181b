package deadletter

import (
	"context"
	"encoding/json"
	"regexp"
	"slices"
	"strings"

	"relevo/internal/config"
	"relevo/internal/config/mapping"
	"relevo/internal/desk/entity/link"
	"relevo/models"
)

const pathPattern = `(?:\.[A-Za-z_]\w*)+`

var plainPath = regexp.MustCompile(`^` + pathPattern + `$`)

// resultFields finds the fields of a step's answer that the flow goes on to use,
// so that a person can be asked for those, and not for JSON.
func resultFields(flow *config.Flow, at int) (paths []string) {
	step := flow.Steps[at]
	if step.Reference != nil && plainPath.MatchString(step.Reference.Source) {
		paths = append(paths, step.Reference.Source)
	}
	mention := regexp.MustCompile(`\$steps\.` + regexp.QuoteMeta(step.Name) + `(` + pathPattern + `)`)
	for _, later := range flow.Steps[at:] {
		for _, match := range mention.FindAllStringSubmatch(textOf(later), -1) {
			if step.ResultUsed && !slices.Contains(paths, match[1]) {
				paths = append(paths, match[1])
			}
		}
	}
	return paths
}

// textOf is the jq of a step, as it was written.
func textOf(step *config.Step) string {
	if step == nil {
		return ""
	}
	texts := []string{textOf(step.Undo)}
	for _, expr := range slices.Concat([]*mapping.Expr{step.When, step.Each}, step.Once.Exprs(), step.Request.Exprs()) {
		if expr != nil {
			texts = append(texts, expr.Source)
		}
	}
	return strings.Join(texts, "\n")
}

// Result makes the result that Resolve takes from what a person typed, by path.
// Digits are a number only where the system's recent answers have one.
func (d Desk) Result(ctx context.Context, letter *Detail, typed map[string]string) (result any, err error) {
	example, err := link.RecentResult(d.DB.WithContext(ctx), letter.Step, letter.System)
	if err != nil {
		return nil, err
	}
	for _, path := range letter.ResultFields {
		text := strings.TrimSpace(typed[path])
		if text == "" && letter.NeedsResult {
			return nil, models.Invalid(models.Because(models.ResultNeeded, "expression", path[1:]))
		}
		var value any = text
		if _, numeric := mapping.At(example, strings.Split(path[1:], ".")...).(json.Number); numeric && plainDecimal.MatchString(text) {
			value = json.Number(text)
		}
		if text != "" {
			result, _, _ = set(result, path, value)
		}
	}
	return result, nil
}
