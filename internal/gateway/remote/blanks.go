package remote

import (
	"cmp"
	"crypto/rand"
	"errors"
	"maps"
	"slices"
	"strings"

	"relevo/internal/config"
	"relevo/internal/config/mapping"
	"relevo/models"
)

const secretsName, sessionName = "$secrets", "$session"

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
	for _, name := range longestFirst(b.secrets) {
		secret := b.secrets[name]
		if text == secret && len(secret) >= mapping.ShortestSecret || len(secret) >= mapping.ShortestInside && strings.Contains(text, secret) {
			text = strings.ReplaceAll(text, secret, b.mark(name, in))
		}
	}
	return text
}

// longestFirst gives the names of some values, so that one which holds another comes before it.
func longestFirst(values map[string]string) []string {
	return slices.SortedFunc(maps.Keys(values), func(x, y string) int {
		return cmp.Or(len(values[y])-len(values[x]), strings.Compare(x, y))
	})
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
		value, err := valueOf(blank, system, session)
		if err != nil {
			return nil, models.Because(models.Unreachable, "detail", err.Error())
		}
		switch in := place(blank.Escape); in {
		case inForm:
			pairs = append(pairs, blank.Mark, encodeForm(value, func(text string) string { return text }))
		case inJSON: // standing alone, it keeps its type
			pairs = append(pairs, `"`+blank.Mark+`"`, string(mapping.Encode(value)), blank.Mark, in.escape(mapping.TextOf(value)))
		default:
			pairs = append(pairs, blank.Mark, in.escape(mapping.TextOf(value)))
		}
	}
	return strings.NewReplacer(pairs...), nil
}

func valueOf(blank models.Blank, system *config.System, session any) (any, error) {
	switch {
	case blank.Derivation != nil:
		return derive(blank.Derivation, system, session)
	case blank.Name == sessionName:
		return session, nil
	}
	return secretOf(system, blank.Name)
}

func secretOf(system *config.System, name string) (string, error) {
	value, known := system.Secrets[name]
	if !known {
		return "", errors.New("the config no longer has " + name)
	}
	return value, nil
}
