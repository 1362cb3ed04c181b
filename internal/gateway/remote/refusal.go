package remote

import (
	"cmp"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"relevo/internal/config/mapping"
	"relevo/models"
)

// failureName is the variable in which expect.error gets the words of a sign of failure, or null.
const failureName = "$failure"

// refusalLine takes every sign for a refusal. A line that named only the one at hand would let the others pass as done.
const refusalLine = "expect: {error: " + failureName + "}"

// sign is the sign of failure in the answer's data, if it has one. records is whether that may be records.
func (r *reading) sign(records bool) *sign {
	search := signSearch{records: records, writes: !r.Reads, multiStatus: r.Status == http.StatusMultiStatus, request: &r.Message}
	if r.isPage {
		return nil
	}
	return search.find(r.data)
}

// unforeseenSign is sign, unless expect.error takes the place of the search.
func (r *reading) unforeseenSign(records bool) *sign {
	if _, foreseen := r.refusal(records); foreseen {
		return nil
	}
	return r.sign(records)
}

// excuses reports whether expect.error sees no refusal in an answer that has no record.
func (r *reading) excuses() bool {
	words, foreseen := r.refusal(false)
	return foreseen && words == ""
}

// refusal is what expect.error finds. foreseen is false if there is none, or if it
// was written for another shape of answer.
func (r *reading) refusal(records bool) (words string, foreseen bool) {
	if r.Expect.Error == nil {
		return "", false
	}
	vars := r.vars
	if r.Expect.Error.Uses(failureName) {
		vars = vars.With(failureName, r.failure(records))
	}
	found, why := r.Expect.Error.All(r.data, vars)
	var texts []string
	for _, one := range found {
		if !mapping.Empty(one) && mapping.TextOf(one) != "0" { // zero is how many APIs say "no error"
			texts = append(texts, cmp.Or(wordsOf(one), message(r.data), mapping.TextOf(one)))
		}
	}
	return strings.Join(texts, "; "), why == nil
}

// says reports whether a refusal's words are the system's own, and not what expect.error has made of its answer.
func (r *reading) says(words string) bool {
	answer := string(mapping.Encode(r.data))
	return words == r.failure(r.Reads) ||
		!slices.ContainsFunc(strings.Split(words, "; "), func(text string) bool { return !strings.Contains(answer, mapping.JSONEscape(text)) })
}

// failure is the value of $failure.
func (r *reading) failure(records bool) any {
	if found := r.sign(records); found != nil {
		if !filled(found.words) { // so that it can't be taken for "no error"
			return "the answer is " + found.words
		}
		return found.words
	}
	if complaint := r.complaintInText(); complaint != nil && complaint.Args["line"] != "" {
		return complaint.Args["detail"]
	}
	return nil
}

// errorNeedsData reports whether expect.error reads the body, so that a plain "OK" can't be judged by it.
func (r *reading) errorNeedsData() bool {
	return r.Expect.Error != nil && strings.TrimSpace(r.Expect.Error.Source) != failureName
}

func (s *sign) reason() *models.Reason {
	return models.Because(models.AnswerComplains, "detail", s.words, "line", refusalLine, "otherwise", s.goodLine())
}

// goodLine is the expect that lets this very value pass, and still refuses any other sign. A long value has none.
func (s *sign) goodLine() string {
	condition, test := jqPath(s.path), " == "+string(mapping.Encode(s.value))
	switch {
	case len(test) > maxQuoted:
		return ""
	case s.embedded:
		return "expect: {error: 'null'}"
	case slices.Contains(s.path, anyItem):
		condition = "any(" + condition + "; ." + test + ")"
	default:
		condition += test
	}
	return "expect: {error: " + inYAML("if "+condition+" then null else "+failureName+" end") + "}"
}

var plainStep = regexp.MustCompile(`^[A-Za-z_]\w*$`)

func jqPath(steps []string) (path string) {
	for _, step := range steps {
		switch {
		case step == anyItem:
			path = cmp.Or(path, ".") + anyItem
		case plainStep.MatchString(step):
			path += "." + step
		default:
			path += "." + string(mapping.Encode(step))
		}
	}
	return cmp.Or(path, ".")
}

func inYAML(text string) string { return "'" + strings.ReplaceAll(text, "'", "''") + "'" }
