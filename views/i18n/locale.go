package i18n

import (
	"maps"
	"slices"
	"strings"
	"time"

	goi18n "github.com/nicksnyder/go-i18n/v2/i18n"
	"github.com/nicksnyder/go-i18n/v2/i18n/template"
	"golang.org/x/text/language"

	"relevo/internal/config"
	"relevo/models"
)

// Missing opens the text that stands in for a message that the catalogue lacks.
const Missing = "⟦"

var (
	matcher = language.NewMatcher(Languages)
	parser  = &template.TextParser{Option: "missingkey=zero"}
)

// ownWords names the arguments that hold words of ours, and the start of the ids
// that translate them.
var ownWords = map[models.Code]map[string]string{
	models.RoleNeeded:     {"role": "role."},
	models.LetterClosed:   {"state": "letter_state."},
	models.ReferenceTaken: {"kind": "entity."},
	models.SchemaType:     {"expected": "json.", "got": "json."},
}

// Locale is one reader's language and time zone, at one moment.
type Locale struct {
	Language language.Tag
	Zone     *time.Location
	Now      time.Time

	localizer *goi18n.Localizer
	config    *config.Config // whose labels it uses; nil if it keeps the config's own names
}

// English is the locale of the API and the command line.
func English() *Locale { return For(time.UTC) }

// Reader is the locale of pages, exports and alerts, which call things by their labels.
func Reader(cfg *config.Config, wishes ...string) *Locale {
	l := For(cfg.Timezone, wishes...)
	l.config = cfg
	return l
}

// Technical is the same locale for whoever writes the config: it names flows, steps and rules as that does.
func (l *Locale) Technical() *Locale {
	technical := *l
	technical.config = nil
	return &technical
}

// For makes a technical locale. It picks a language from wishes in the form of
// Accept-Language, and the first wish that can be met wins.
func For(zone *time.Location, wishes ...string) *Locale {
	_, index := language.MatchStrings(matcher, wishes...)
	tag := Languages[index]
	return &Locale{Language: tag, Zone: zone, Now: time.Now(), localizer: goi18n.NewLocalizer(bundle(), tag.String())}
}

// Wished is the language on offer that a wish asks for. It is empty if it asks for none of them.
func Wished(wish string) string {
	tags, _, _ := language.ParseAcceptLanguage(wish) // one that can't be read asks for none
	if _, index, confidence := matcher.Match(tags...); confidence != language.No {
		return Languages[index].String()
	}
	return ""
}

// T is a message, filled in from pairs of name and value.
func (l *Locale) T(id string, pairs ...string) string { return l.say(id, arguments(pairs), nil) }

// N is a message about a number of things, which it gets as `count`.
func (l *Locale) N(id string, count int64, pairs ...string) string {
	args := arguments(pairs)
	if args["count"] == "" {
		args["count"] = l.Number(count)
	}
	return l.say(id, args, count)
}

// Has reports whether the catalogue has a message.
func (l *Locale) Has(id string) bool { return l.T(id) != Missing+id+"⟧" }

// Reason is the sentence for a reason, and empty for none.
func (l *Locale) Reason(reason *models.Reason) string {
	if reason == nil || reason.Code == "" {
		return ""
	}
	id := "reason." + string(reason.Code)
	if !l.Has(id) {
		return reason.Error() // stored by a newer node
	}
	args := map[string]string{}
	maps.Copy(args, reason.Args)
	args["detail"] = strings.TrimSuffix(args["detail"], ".") // the sentence has its own
	if until, err := time.Parse(time.RFC3339, args["until"]); err == nil {
		args["until"] = l.Date(until) + ", " + l.Clock(until)
	}
	for name, prefix := range ownWords[reason.Code] {
		if word := prefix + args[name]; l.Has(word) {
			args[name] = l.T(word)
		}
	}
	if l.config != nil {
		id = l.makePlain(reason.Code, args)
	}
	text := l.say(id, args, nil)
	if args["line"] != "" && l.config == nil { // a line of config that would settle it
		text += " " + l.say("remedy."+string(reason.Code), args, nil)
	}
	return strings.TrimSpace(text + " " + l.Reason(reason.Cause))
}

func (l *Locale) say(id string, args map[string]string, count any) string {
	// An error that comes with text only says that another plural form stood in.
	text, _ := l.localizer.Localize(&goi18n.LocalizeConfig{
		MessageID: id, TemplateData: args, PluralCount: count, TemplateParser: parser,
	})
	if text == "" {
		return Missing + id + "⟧"
	}
	return text
}

func arguments(pairs []string) map[string]string {
	args := make(map[string]string, len(pairs)/2)
	for pair := range slices.Chunk(pairs, 2) {
		args[pair[0]] = pair[1]
	}
	return args
}
