package provider

import (
	"encoding/base64"
	"errors"
	"strings"
	"time"

	"relevo/models"
)

// standard is Standard Webhooks, and Svix, which differs only in its headers' names.
var standard = &Provider{
	Name:      "standard",
	Tolerance: 5 * time.Minute,
	CheckSecret: func(secret string) error {
		_, err := standardKey(secret)
		return err
	},
	Verify: func(r *Request, secret string, _ Signature) (time.Time, *models.Reason) {
		key, err := standardKey(secret)
		if err != nil {
			return time.Time{}, models.Because(models.SignatureWrong)
		}
		return verifyStandard(r, key)
	},
	Sign: func(r *Request, secret string, _ Signature, eventType string, now time.Time) error {
		key, err := standardKey(secret)
		if err == nil {
			signStandard(r, key, eventType, now)
		}
		return err
	},
	Ping:      allowOrigin,
	Challenge: answerChallenge,
	IDShown:   "webhook-id",
	Preset:    standardPreset(),
	Sample:    `{"type": "order.created", "timestamp": "2027-01-15T12:00:00Z", "data": {"id": 1001, "total": "34.50"}}`,
}

func standardPreset() Preset {
	// The id is picked as standardFamily picks it, or an unsigned one could be used.
	preset := plainOrCloudEvent(binaryMode, `$headers["webhook-id"] // $headers["svix-id"]`)
	preset.OccurredAt = `.timestamp? // (` + preset.OccurredAt + `)`
	return preset
}

// standardFamily is the prefix of the three headers, which are never mixed.
func standardFamily(r *Request) string {
	_, plain := r.Headers["webhook-id"]
	if _, svix := r.Headers["svix-id"]; svix && !plain {
		return "svix-"
	}
	return "webhook-"
}

func standardKey(secret string) ([]byte, error) {
	key, err := base64.RawStdEncoding.DecodeString(strings.TrimRight(strings.TrimPrefix(secret, "whsec_"), "="))
	if err != nil || len(key) == 0 {
		return nil, errors.New("a Standard Webhooks secret is whsec_ and then base64")
	}
	return key, nil
}

func verifyStandard(r *Request, key []byte) (time.Time, *models.Reason) {
	family := standardFamily(r)
	for _, header := range []string{family + "signature", family + "id"} {
		if r.header(header) == "" {
			return time.Time{}, signatureMissing(header)
		}
	}
	signedAt, why := unixTime(r.header(family+"timestamp"), family+"timestamp")
	if why != nil {
		return signedAt, why
	}
	given := strings.Fields(strings.ReplaceAll(r.header(family+"signature"), ", ", " ")) // a comma also ends each label
	return signedAt, match(standardSignature(r, key), given...)
}

func signStandard(r *Request, key []byte, eventType string, now time.Time) {
	family := standardFamily(r)
	r.defaultHeader(family+"id", "msg_"+deliveryID(eventType, r.Body))
	r.setHeader(family+"timestamp", unixSeconds(now))
	r.setHeader(family+"signature", standardSignature(r, key))
}

func standardSignature(r *Request, key []byte) string {
	family := standardFamily(r)
	return "v1," + inBase64(mac(key, r.header(family+"id")+"."+r.header(family+"timestamp")+".", r.Body))
}

// answerChallenge uses a key derived from the secret, so its answer to a
// stranger's challenge is of no use as a signature.
func answerChallenge(r *Request, secret string) *Reply {
	challenge := r.header("webhook-challenge")
	key, err := standardKey(secret)
	if challenge == "" || err != nil {
		return nil
	}
	response := mac(mac(key, "wev-v1", nil), challenge, nil)
	return &Reply{Headers: map[string]string{"webhook-challenge-response": "v1," + inBase64(response)}}
}
