package provider

import (
	"cmp"
	"crypto/sha256"
	"encoding/base64"
	"strings"
	"time"

	"relevo/models"
)

// token is any sender that shows the secret itself: in the source's own header,
// or else as a bearer token, as Basic auth or in the query.
var token = &Provider{
	Name:        "token",
	Credentials: []string{"authorization", accessToken},
	Verify:      verifyToken,
	Sign:        signToken,
	Ping:        allowOrigin,
	Preset:      plainOrCloudEvent(binaryMode, ""),
	Sample:      `{"id": "evt_1", "type": "order.created", "order": {"id": 1001, "total": "34.50"}}`,
}

const accessToken = "access_token"

func verifyToken(r *Request, secret string, s Signature) (time.Time, *models.Reason) {
	header := cmp.Or(s.Header, "Authorization")
	given := tokensIn(r.header(header))
	if repeated := strings.Split(r.header(header), ", "); len(repeated) > 1 {
		for _, one := range repeated {
			given = append(given, tokensIn(one)...)
		}
	}
	if inQuery := r.Query[accessToken]; inQuery != "" && s.Header == "" {
		given = append(given, inQuery)
	}
	if len(given) == 0 {
		return time.Time{}, signatureMissing(header)
	}
	for i := range given {
		given[i] = hideLength(given[i])
	}
	return time.Time{}, match(hideLength(secret), given...)
}

// tokensIn lists what a header may be offering as the secret. With Basic auth
// that is "user:password", or the password whoever the user is.
func tokensIn(header string) []string {
	if header == "" {
		return nil
	}
	tokens := []string{header}
	switch scheme, rest, _ := strings.Cut(header, " "); strings.ToLower(scheme) {
	case "bearer":
		tokens = append(tokens, strings.TrimSpace(rest))
	case "basic":
		if pair, err := base64.StdEncoding.DecodeString(strings.TrimSpace(rest)); err == nil {
			_, password, _ := strings.Cut(string(pair), ":")
			tokens = append(tokens, string(pair), password)
		}
	}
	return tokens
}

// hideLength is needed since comparing in constant time still stops early at
// texts of different lengths.
func hideLength(text string) string {
	sum := sha256.Sum256([]byte(text))
	return string(sum[:])
}

func signToken(r *Request, secret string, s Signature, _ string, _ time.Time) error {
	if s.Header == "" {
		r.setHeader("Authorization", "Bearer "+secret)
	} else {
		r.setHeader(s.Header, secret)
	}
	return nil
}
