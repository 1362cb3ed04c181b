package sheet

import (
	"maps"
	"slices"
	"strings"
)

// What a file may leave open.
const (
	AskDecimal = "decimal"
	AskDates   = "dates"
	AskKeys    = "keys" // whether 2.001 is two thousand and one
	AskSheet   = "sheet"
	askOther   = "other:"  // and the name of a sheet that is like those that are read, but lacks a column
	askColumn  = "column:" // and the name of the one that is wanted
)

// AllSheets is a choice that no sheet can be called.
const AllSheets = "*"

// A Question is something that a file leaves open, and that its reader's user can settle.
type Question struct {
	Topic     string
	Choices   []string
	Answer    string // empty until it has one that is among the choices
	Optional  bool   // the file can be read without one
	separator string
}

// Sheet is the name of the one that it asks whether to read, if it asks that.
func (q Question) Sheet() (name string, asks bool) { return strings.CutPrefix(q.Topic, askOther) }

// givenFor is a topic under which the separator is kept of the file that an answer was for. One with another
// separator comes from another program or country, and may well write numbers and dates in another way.
func givenFor(topic string) string { return topic + " for" }

// Column is the name of the wanted column that it asks for, if it asks for one.
func (q Question) Column() (name string, asks bool) { return strings.CutPrefix(q.Topic, askColumn) }

// Answered adds to some answers those that are among their question's choices.
func Answered(earlier map[string]string, questions []Question, answerOn func(topic string) string) map[string]string {
	answers := map[string]string{}
	maps.Copy(answers, earlier)
	for _, question := range questions {
		if answer := answerOn(question.Topic); slices.Contains(question.Choices, answer) {
			answers[question.Topic], answers[givenFor(question.Topic)] = answer, question.separator
		}
	}
	return answers
}

// reading is one attempt to read a file. It notes each question that comes up.
type reading struct {
	Wanted
	separator string
	asked     []Question
}

// ask gives the answer on a topic, or nothing. One that was for another file's choices is none.
func (r *reading) ask(topic string, choices ...string) string {
	return r.put(Question{Topic: topic, Choices: choices})
}

func (r *reading) put(q Question) string {
	q.separator = r.separator
	if separator, kept := r.Answers[givenFor(q.Topic)]; slices.Contains(q.Choices, r.Answers[q.Topic]) && (!kept || separator == r.separator) {
		q.Answer = r.Answers[q.Topic]
	}
	if !slices.ContainsFunc(r.asked, func(earlier Question) bool { return earlier.Topic == q.Topic }) {
		r.asked = append(r.asked, q)
	}
	return q.Answer
}
