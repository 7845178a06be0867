package codec_test

import (
	"encoding/base64"
	"strings"
	"testing"
)

func TestWhatIsNotReadIsNamed(t *testing.T) {
	t.Parallel()
	const signed = "\x30\x82\x10\x00\x06\x09\x2a\x86\x48\x86\xf7\x0d\x01\x07\x02\xa0\x82\x0f\xf1\x30\x82\x0f\xed\x02"
	set := newSet(t, `{name: note, document: /note, elements: {idocData: text}}`)
	for text, want := range map[string]string{
		"%PDF-1.7\n%\xe2\xe3": "pdfdetach",
		signed:                "openssl cms -verify -noverify -inform DER",
		base64.StdEncoding.EncodeToString([]byte(signed)): "base64 -d",
		"-----BEGIN PKCS7-----\nMIAG":                     "-inform PEM",
		"7z\xBC\xAF\x27\x1C\x00\x04":                      "7-Zip",
		"BZh11AY&SY":                                      "bzip2",

		`<ReceiveIdoc xmlns="urn:x"><idocData>EDI_DC40  100</idocData></ReceiveIdoc>`:                     "BizTalk and Logic Apps",
		`<R><n:EDI_DD40 xmlns:n="urn:x"><n:SEGNAM>E2NOTE</n:SEGNAM><n:SDATA>a</n:SDATA></n:EDI_DD40></R>`: "EDI_DD40/SDATA",
		"<?xml version=\"1.0\"?>\n<!-- a -->\n<!ELEMENT ZNOTE01 (IDOC+) >":                                "the DTD of an IDoc type",
		"/* IDoc record structures */\n#ifndef EDI_DC40\ntypedef struct edi_dc40 {":                       "the C header",
		"<HTML><BODY><H1>ZNOTE01</H1>Z1NOTE: a note<br></BODY>":                                           "an HTML page",
		"ZNOTE01  Notes\n  Z1NOTE : Header\n    Status: Required , min. number : 1 , max. number : 1":     "a saved list",

		"<html><body>Not found</body></html>": "no mapping matches",
		"<note><idocData>":                    "the input ends",
	} {
		if p := load(t, set, text).problem(); p == nil || !strings.Contains(p.Error(), want) {
			t.Errorf("%q: got %v, want %s", text, p, want)
		}
	}
}
