package config

import (
	"cmp"
	"net/mail"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/robfig/cron/v3"

	"relevo/models"
)

// Alerts is when owners are told, and how.
type Alerts struct {
	Webhook  string   // a secret, since whoever has it can post
	SMTP     *url.URL // nil if no e-mail is sent
	From     string
	Teams    string // a secret too
	Language string
	Digest   *Digest // nil if none is sent
	Rules    []AlertRule
}

// Digest is the mail that sums things up, for those who don't watch the dashboard.
type Digest struct {
	Schedule cron.Schedule
	Cron     string // Schedule as written
	To       string // addresses, with commas between
}

// Unit is what a threshold measures.
type Unit string

// The units.
const (
	Count   Unit = "count"
	Seconds Unit = "seconds"
	Percent Unit = "percent"
)

// AlertRule says when a kind of alert fires, and who hears of it.
type AlertRule struct {
	Kind    models.AlertKind
	Subject string // empty for all
	Unit    Unit
	Over    float64
	Owner   string // empty for the subject's own
	Off     bool

	setsOver bool
}

// builtInRules watch when the config says nothing. Each lists the keys that may name its subject.
var builtInRules = map[models.AlertKind]struct {
	unit     Unit
	over     float64
	subjects []string
}{
	models.AlertKeyConflict:        {Count, 0, []string{"source"}},
	models.AlertContractDrift:      {Count, 0, []string{"system"}},
	models.AlertDeadLetters:        {Count, 0, []string{"system", "source"}},
	models.AlertOldestWaiting:      {Seconds, (15 * time.Minute).Seconds(), []string{"system"}},
	models.AlertQueueDepth:         {Count, 1000, []string{"system"}},
	models.AlertRetryRate:          {Percent, 50, []string{"system"}},
	models.AlertBreakerOpen:        {Seconds, 0, []string{"system"}},
	models.AlertRejectedRequests:   {Count, 10, []string{"source"}},
	models.AlertSilence:            {Seconds, 0, []string{"source"}},
	models.AlertLoop:               {Count, 20, []string{"source"}},
	models.AlertSecretExpiring:     {Seconds, (7 * day).Seconds(), []string{"source", "system"}},
	models.AlertJobFailed:          {Count, 0, nil},
	models.AlertRunInconclusive:    {Count, 0, []string{"reconciliation"}},
	models.AlertCorrectionsWaiting: {Seconds, day.Seconds(), []string{"reconciliation"}},
	models.AlertApprovalAwaited:    {Count, 0, []string{"reconciliation"}},
	models.AlertNameMissing:        {Count, 0, nil},
	models.AlertDatabaseBehind:     {Count, 0, nil},
	models.AlertDeadlineMissed:     {Count, 0, []string{"deadline"}},
	models.AlertReceiverStopped:    {Seconds, 0, nil},
	models.AlertPollFailing:        {Seconds, 0, []string{"source"}},
}

// Rule is the rule in force for a subject. One that names the subject is laid
// over one for the whole kind, and that over the built-in one.
func (c *Config) Rule(kind models.AlertKind, subject string) AlertRule {
	rule := AlertRule{Kind: kind, Subject: subject, Unit: builtInRules[kind].unit, Over: builtInRules[kind].over}
	lay := func(about string) {
		for _, own := range c.Alerts.Rules {
			if own.Kind == kind && own.Subject == about {
				rule.Owner, rule.Off = cmp.Or(own.Owner, rule.Owner), own.Off
				if own.setsOver {
					rule.Over = own.Over
				}
			}
		}
	}
	lay("")
	if source := c.Sources[subject]; kind == models.AlertSilence && source != nil && source.Silence > 0 {
		rule.Over = source.Silence.Seconds()
	}
	lay(subject)
	// No one length of silence is wrong for every sender.
	rule.Off = rule.Off || kind == models.AlertSilence && rule.Over == 0
	return rule
}

// RulesOf is the rule for a whole kind, and then for each subject that has its own.
func (c *Config) RulesOf(kind models.AlertKind) (rules []AlertRule) {
	subjects := []string{""}
	for _, own := range c.Alerts.Rules {
		if own.Kind == kind {
			subjects = append(subjects, own.Subject)
		}
	}
	for name, source := range c.Sources {
		if kind == models.AlertSilence && source.Silence > 0 {
			subjects = append(subjects, name)
		}
	}
	slices.Sort(subjects)
	for _, subject := range slices.Compact(subjects) {
		rules = append(rules, c.Rule(kind, subject))
	}
	return rules
}

func (c *Config) readAlerts(o *object) {
	const hook = "https://hooks.example.com/alerts"
	c.Alerts.Webhook, c.Alerts.Teams = o.get("webhook").fullAddress(hook), o.get("teams").fullAddress(hook)
	c.Alerts.Language = choice(o.get("language"), "en", "es")
	email := o.get("email")
	if email.set() {
		email.object(c.readEmail)
	}
	if digest := o.get("digest"); digest.set() {
		digest.object(c.readDigest)
		if !email.set() {
			digest.fail("is a mail, so it needs `email` beside it")
		}
	}
	for _, item := range o.get("rules").items() {
		item.object(c.readRule)
	}
}

func (c *Config) readDigest(o *object) {
	schedule := o.need("schedule", `when to send it, such as "0 8 * * *"`)
	var addresses []string
	for _, to := range o.get("to").items() {
		addresses = append(addresses, parsed(to, "", "an e-mail address", func(text string) (string, bool) {
			_, err := mail.ParseAddressList(text)
			return text, err == nil
		}))
	}
	c.Alerts.Digest = &Digest{Schedule: schedule.schedule(), Cron: schedule.text(""), To: cmp.Or(strings.Join(addresses, ", "), c.Owner)}
}

func (c *Config) readEmail(o *object) {
	const shape = "an address such as smtp://USER:PASSWORD@HOST:587 or smtps://USER:PASSWORD@HOST:465, " +
		"with ?tls=none only for a relay that has no TLS"
	c.Alerts.SMTP = parsed(o.need("smtp", "the mail server, as "+shape), nil, shape, func(text string) (*url.URL, bool) {
		u, err := url.Parse(text)
		return u, err == nil && u.Hostname() != "" &&
			(u.Scheme == "smtps" && u.RawQuery == "" || u.Scheme == "smtp" && (u.RawQuery == "" || u.RawQuery == "tls=none"))
	})
	c.Alerts.From = parsed(o.need("from", "the sender's address"), "", "an e-mail address", func(text string) (string, bool) {
		_, err := mail.ParseAddress(text)
		return text, err == nil
	})
	if _, err := mail.ParseAddressList(c.Owner); err != nil && c.Owner != "" {
		o.fail("alerts are mailed to their owner, so the `owner` at the top must be an e-mail address")
	}
}

func (c *Config) readRule(o *object) {
	kind := o.need("kind", "the kind of alert, such as oldest_waiting")
	rule := AlertRule{Kind: choice(kind, models.AlertKinds...)}
	builtIn, known := builtInRules[models.AlertKind(strings.ToLower(kind.text("")))]
	subject, over := o.oneOf("system", "source", "reconciliation", "deadline"), o.oneOf("over", "within")
	rule.Owner, rule.Off = o.get("owner").text(""), !o.get("enabled").flag(true)
	if !known {
		return
	}

	rule.Subject, rule.Unit, rule.setsOver = subject.text(""), builtIn.unit, over.set()
	switch {
	case !subject.set():
	case !slices.Contains(builtIn.subjects, subject.key):
		subject.fail("%s is not about a %s", rule.Kind, subject.key)
	case subject.key == "system":
		pick(subject, "system", c.Systems)
	case subject.key == "source":
		pick(subject, "source", c.Sources)
	case subject.key == "deadline":
		pick(subject, "deadline", c.Deadlines)
	default:
		pick(subject, "reconciliation", c.Reconciliations)
	}
	if rule.Over = over.threshold(rule.Unit); over.key == "within" && rule.Kind != models.AlertSecretExpiring {
		over.fail("only secret_expiring takes it: write `over`")
	}
	if slices.ContainsFunc(c.Alerts.Rules, func(r AlertRule) bool { return r.Kind == rule.Kind && r.Subject == rule.Subject }) {
		o.fail("an earlier rule has the same kind and subject")
	}
	c.Alerts.Rules = append(c.Alerts.Rules, rule)
}

// MaxThreshold is as far as rows are counted for an alert or a metric.
const MaxThreshold = 100_000

func (v value) threshold(unit Unit) float64 {
	switch unit {
	case Seconds:
		return v.durationOrZero(0).Seconds()
	case Percent:
		return 100 * v.share(0)
	default:
		return parsed(v, 0, "a whole number from 0 to "+strconv.Itoa(MaxThreshold), func(text string) (float64, bool) {
			n, err := strconv.Atoi(text)
			return float64(n), err == nil && n >= 0 && n <= MaxThreshold
		})
	}
}
