package remote

import (
	"testing"
	"time"

	"relevo/models"
)

func BenchmarkJudgeAGoodAnswer(b *testing.B) {
	for name, body := range map[string]string{
		"flag":   `{"ok":true}`,
		"id":     `{"id":7}`,
		"record": `{"id":"SO-7","status":"created","message":"Order saved","total":"34.50","lines":[{"sku":"A","quantity":2}],"errors":[]}`,
	} {
		b.Run(name, func(b *testing.B) {
			answer := Answer{Status: 200, Headers: map[string]string{"content-type": "application/json"}, Body: []byte(body), Sent: true}
			now := time.Now()
			b.ReportAllocs()
			for b.Loop() {
				if v := Judge(answer, Question{}, now); v.Meaning != models.MeaningDone {
					b.Fatal(v.Reason)
				}
			}
		})
	}
}
