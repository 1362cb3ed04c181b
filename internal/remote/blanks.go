package remote

import (
	"cmp"
	"crypto/rand"
	"maps"
	"regexp"
	"slices"
	"strings"

	"relevo/internal/config"
	"relevo/internal/mapping"
	"relevo/models"
)

const (
	sessionName = "$session"

	// A shorter value is no secret, and would be mistaken for data.
	shortestSecret = 4 // as a whole text
	shortestInside = 8 // inside another
)

// blanks takes secrets out of a request as it is built. Expressions see the real
// values, apart from $session, which is not known until the request is sent.
type blanks struct {
	secrets map[string]string
	made    []models.Blank
}

func (b *blanks) standInForSession() string {
	b.secrets = maps.Clone(b.secrets)
	b.secrets[sessionName] = rand.Text()
	return b.secrets[sessionName]
}

func (b *blanks) place(text string, in place) string { return in.escape(b.hide(text, in)) }

// hide swaps secrets for marks, which no escape changes.
func (b *blanks) hide(text string, in place) string {
	if len(b.secrets) == 0 {
		return text
	}
	longestFirst := slices.SortedFunc(maps.Keys(b.secrets), func(x, y string) int {
		return cmp.Or(len(b.secrets[y])-len(b.secrets[x]), strings.Compare(x, y))
	})
	for _, name := range longestFirst {
		secret := b.secrets[name]
		if text == secret && len(secret) >= shortestSecret || len(secret) >= shortestInside && strings.Contains(text, secret) {
			text = strings.ReplaceAll(text, secret, b.mark(name, in))
		}
	}
	return text
}

func (b *blanks) mark(name string, in place) string {
	at := slices.IndexFunc(b.made, func(made models.Blank) bool { return made.Name == name && made.Escape == string(in) })
	if at < 0 {
		at, b.made = len(b.made), append(b.made, models.Blank{Mark: rand.Text(), Name: name, Escape: string(in)})
	}
	return b.made[at].Mark
}

// filler puts today's secrets in a stored request's blanks.
func filler(blanks []models.Blank, system *config.System, session any) (*strings.Replacer, *models.Reason) {
	var pairs []string
	for _, blank := range blanks {
		value, known := system.Secrets[blank.Name]
		if blank.Name == sessionName {
			value, known = mapping.TextOf(session), true
			if place(blank.Escape) == inJSON { // standing alone, it keeps its type
				pairs = append(pairs, `"`+blank.Mark+`"`, string(mapping.Encode(session)))
			}
		}
		if !known {
			return nil, models.Because(models.Unreachable, "detail", "the config no longer has "+blank.Name)
		}
		pairs = append(pairs, blank.Mark, place(blank.Escape).escape(value))
	}
	return strings.NewReplacer(pairs...), nil
}

// A ${NAME} may also be a company's id, which a later step needs from an answer.
var secretName = regexp.MustCompile(`(?i)secret|token|pass|pwd|key|auth|clave|credential`)

// wiper removes the credentials that a system has echoed in its answer.
func wiper(system *config.System, credential Credential) *strings.Replacer {
	secrets := append([]string{mapping.TextOf(credential.Token)}, system.Auth.Plain...)
	for name, value := range system.Secrets {
		if secretName.MatchString(name) {
			secrets = append(secrets, value)
		}
	}
	var pairs []string
	for _, secret := range secrets {
		if len(secret) >= shortestInside && strings.Trim(secret, "0123456789") != "" {
			for _, spelling := range []string{secret, inJSON.escape(secret), inXML.escape(secret), inQuery.escape(secret)} {
				pairs = append(pairs, spelling, "[secret]")
			}
		}
	}
	if len(pairs) == 0 {
		return nil
	}
	return strings.NewReplacer(pairs...)
}
