package remote

import (
	"bytes"
	"fmt"
	"maps"
	"strings"
	"time"

	"relevo/internal/config"
	"relevo/internal/config/mapping"
	"relevo/models"
)

// Wipe takes what the request carried of the config's ${…} values out of an answer that is not done,
// and out of its verdict. It leaves a good answer as it is, since a later step may need a company's id from it.
func (call Call) Wipe(answer Answer, v Verdict) (Answer, Verdict) {
	if v.Meaning == models.MeaningDone {
		return answer, v
	}
	w := newWiper(call.carried())
	answer.Body, answer.Headers = w.body(answer.Body), maps.Clone(answer.Headers)
	for name, value := range answer.Headers {
		answer.Headers[name] = w.text(value)
	}
	v.Reason = w.reason(v.Reason)
	return answer, v
}

// JudgeAgain is Judge for a stored answer that broke its contract. It first puts back the values
// that Wipe has named, since the answer may now turn out to be good.
func JudgeAgain(system *config.System, stored Answer, q Question, now time.Time) Verdict {
	in := inJSON
	if bytes.HasPrefix(bytes.TrimSpace(stored.Body), []byte("<")) {
		in = inXML
	}
	values := valuesOf(system)
	for name, value := range values {
		stored.Body = bytes.ReplaceAll(stored.Body, []byte(name), []byte(in.escape(value)))
	}
	stored.Body = restoreParts(stored.Body, values, in)
	v := Judge(stored, q, now)
	v.Reason = newWiper(values).reason(v.Reason)
	return v
}

// valuesOf gives the ${…} and $secrets values of a system and of its requests, by name.
func valuesOf(system *config.System) map[string]string {
	values := map[string]string{}
	maps.Copy(values, system.Secrets)
	maps.Copy(values, system.Filled)
	return values
}

// carried has the values that the call may have held. The key of each is its name, or else starts with wiped.
func (call Call) carried() map[string]string {
	values := valuesOf(call.System)
	others := append(call.credentials(), call.derived(func(models.Blank) bool { return true })...)
	headers, _ := call.sessionHeaders() // if they fail, it was not sent
	for name, value := range headers {
		if mapping.SecretName.MatchString(name) {
			others = append(others, lastWord(value))
		}
	}
	for i, value := range others {
		values[fmt.Sprint(wiped, i)] = value
	}
	return values
}

func (call Call) credentials() []string {
	return append([]string{mapping.TextOf(call.Credential.Token)}, call.System.Auth.Plain...)
}

// derived gives what jq has made of secrets for the call, as it was sent.
func (call Call) derived(wanted func(models.Blank) bool) (texts []string) {
	for _, blank := range call.Message.Blanks {
		if blank.Derivation != nil && wanted(blank) {
			value, _ := derive(blank.Derivation, call.System, call.Credential.Token) // if it fails, it was not sent
			mapping.MapStrings(value, func(text string) string {
				texts = append(texts, text, lastWord(text))
				return text
			})
		}
	}
	return texts
}

// lastWord is what a system may quote of "Basic dTpw".
func lastWord(text string) string { return text[strings.LastIndex(text, " ")+1:] }

// echoWiper removes the credentials that a system has echoed in any answer, a good one too. It is nil if there are none.
func (call Call) echoWiper() *strings.Replacer {
	secrets := append(call.credentials(), call.derived(func(blank models.Blank) bool {
		return blank.Derivation.Constant && mapping.SecretName.MatchString(blank.Name)
	})...)
	for name, value := range call.System.Secrets {
		if mapping.SecretName.MatchString(name) {
			secrets = append(secrets, value)
		}
	}
	var pairs []string
	for _, secret := range secrets {
		if len(secret) >= mapping.ShortestInside && strings.Trim(secret, "0123456789") != "" {
			for _, spelling := range []string{secret, inJSON.escape(secret), inXML.escape(secret), inQuery.escape(secret)} {
				pairs = append(pairs, spelling, wiped)
			}
		}
	}
	if len(pairs) == 0 {
		return nil
	}
	return strings.NewReplacer(pairs...)
}
