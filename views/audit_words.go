package views

import (
	"cmp"
	"regexp"
	"strings"

	"relevo/models"
	"relevo/views/i18n"
)

// AuditAction says what someone did.
func AuditAction(l *i18n.Locale, record models.AuditRecord) string { return tellAction(l, record).Lead }

// AuditReason says why, in the reader's language if the words are Relevo's.
func AuditReason(l *i18n.Locale, record models.AuditRecord) string {
	return cmp.Or(ownReason(l, record.Reason), record.Reason)
}

// AuditSubject says what it was done to.
func AuditSubject(l *i18n.Locale, record models.AuditRecord) string {
	area, _, _ := strings.Cut(record.Action, ".")
	return joined(" › ", l.Term("audit.area_", area), subjectIn(l, area, record))
}

// A role stands in brackets after a user's address: (support → admin).
var roleInSubject = regexp.MustCompile(`[a-z]+( →|\)$)`)

func subjectIn(l *i18n.Locale, area string, record models.AuditRecord) string {
	first, rest, _ := strings.Cut(record.Subject, " ")
	switch {
	case record.Subject == "":
		return ""
	case area == "source":
		return joined(" · ", l.Source(first), auditedInterval(l, rest))
	case area == "system", area == "link":
		return joined(" ", l.System(first), rest)
	case area == "flow":
		return l.Flow(first)
	case area == "table":
		return tableInAudit(l, record.Subject)
	case area == "receiver":
		return ""
	case area == "entity":
		return entityName(l, record.Subject, "")
	case area == "alert":
		return joined(" · ", l.Term("alert.", first), l.AlertSubject(models.AlertKind(first), rest))
	case area == "user":
		return joined(" ", first, roleInSubject.ReplaceAllStringFunc(rest, func(match string) string {
			role := strings.TrimRight(match, " →)")
			return l.Term("role.", role) + match[len(role):]
		}))
	case record.Action == "run.start":
		return l.Reconciliation(first)
	case record.Action == "drill.start":
		return l.Term("drill.", first)
	case area == "drill":
		return joined(" · ", l.System(strings.TrimSuffix(first, ":")), l.Term("fault.", rest))
	}
	return record.Subject
}
