// Package destination makes the names under which the outbox knows receivers. A name holds no secret, and a change
// of these rules needs an upgrade of the stored names, or documents are sent again.
package destination

import (
	"cmp"
	"crypto/pbkdf2"
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"net/url"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// Hidden stands for a secret.
const Hidden = "xxxxx"

const digested = Hidden + `-[0-9a-f]{16}`

var (
	// mayBeSecret matches the parameters whose values are never stored or shown.
	mayBeSecret = regexp.MustCompile(`(?i)pass(w|phrase|$)|pwd|secret|token|auth($|oriz)|credential|signature|` +
		`(api|app|application|access|account|auth|client|consumer|functions?|licen[cs]e|master|private|session|shared|subscription).?key|` +
		`jwt|session.?id|^(key|sig|code|ticket)$`)
	// isCredential matches those of them that cannot be a part of the address, so that a new value is no new destination.
	isCredential = regexp.MustCompile(`(?i)^((\w+[-_.])*(password|passwd|passphrase|pwd)|(client[-_]?)?secret|` +
		`((access|auth|api|bearer)[-_]?)?token|authorization|(x-)?api[-_]?key|subscription[-_]?key|sig|signature)$`)
	valueDigest = regexp.MustCompile(`=` + digested + `$`)
	stepDigest  = regexp.MustCompile(`^` + digested + `$`)
)

// Name is [OfURL] for a text that is an http or https URL, and leaves any other as it is. The name of a name is that name.
func Name(text string) (name string, secrets []string) {
	if u, err := url.Parse(text); err == nil && u.Host != "" && (u.Scheme == "http" || u.Scheme == "https") {
		return OfURL(*u)
	}
	return text, nil
}

// OfURL normalises a URL and removes its secrets, so that neither an equivalent URL nor a new password makes it a new destination.
// A value that may be either a secret or a part of the address is replaced by a digest. The secrets come longest first.
func OfURL(u url.URL) (name string, found []string) {
	if password, _ := u.User.Password(); password != "" {
		found = append(found, password, base64.StdEncoding.EncodeToString([]byte(u.User.Username()+":"+password)))
	}
	u.Host = strings.TrimSuffix(strings.ToLower(u.Host), map[string]string{"http": ":80", "https": ":443"}[u.Scheme])
	u.User = nil
	u.Fragment = ""
	u.ForceQuery = false
	u.Path = cmp.Or(u.Path, "/")

	steps := strings.Split(u.EscapedPath(), "/")
	salt := slices.Clone(steps)
	for i, step := range steps {
		if !isPlain(step) && !stepDigest.MatchString(step) {
			plain, _ := url.PathUnescape(step) // EscapedPath is well-formed
			// A short one, such as S4, is hidden only within a path, or it would garble the receiver's answers.
			const shortest = 8
			if steps[i] = Hidden + slowDigest(step, u.Host); len(plain) < shortest {
				step, plain = "/"+step, "/"+plain
			}
			found = append(found, step, plain)
		}
		if looksRandom(salt[i]) {
			salt[i] = steps[i]
		}
	}
	u.RawPath = strings.Join(steps, "/")
	u.Path, _ = url.PathUnescape(u.RawPath)
	// Stored digests of parameters were salted with the path as storage format 2 masked it, and cannot be made again.
	saltPath, _ := url.PathUnescape(strings.Join(salt, "/"))

	parameters := strings.Split(u.RawQuery, "&")
	for i, parameter := range parameters {
		key, value, _ := strings.Cut(parameter, "=")
		if value == "" || value == Hidden || valueDigest.MatchString(parameter) || !mayBeSecret.MatchString(key) {
			continue
		}
		plain, _ := url.QueryUnescape(value)
		plain = cmp.Or(plain, value)
		found = append(found, value, plain)
		parameters[i] = key + "=" + Hidden
		if !isCredential.MatchString(key) {
			parameters[i] += slowDigest(plain, u.Host+saltPath+"?"+key)
		}
	}
	slices.Sort(parameters)
	u.RawQuery = strings.Join(parameters, "&")

	slices.SortFunc(found, func(a, b string) int { return len(b) - len(a) })
	return u.String(), found
}

// Hider returns what masks secrets in a text, such as an answer that repeats the request.
func Hider(secrets []string) *strings.Replacer {
	var pairs []string
	for _, secret := range secrets {
		pairs = append(pairs, secret, Hidden)
	}
	return strings.NewReplacer(pairs...)
}

// slowDigest returns what follows the mask. It is slow, so that guessing the secret is too.
func slowDigest(secret, place string) string {
	const rounds = 100_000
	// It fails only for a key or a salt that is shorter than these.
	digest, _ := pbkdf2.Key(sha256.New, secret, []byte("idocdb destination "+place), rounds, sha256.Size)
	return fmt.Sprintf("-%.8x", digest)
}

// RealPath resolves the links in an absolute path, as far as it exists.
func RealPath(path string) string {
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	if parent := filepath.Dir(path); parent != path {
		return filepath.Join(RealPath(parent), filepath.Base(path))
	}
	return path
}

// IsSame reports whether a name in the outbox stands for a target's: a path that leads to the same folder, or
// the URL without the digests of parameters, which storage format 1 did not keep.
func IsSame(target, stored string) bool {
	if filepath.IsAbs(target) && filepath.IsAbs(stored) {
		return RealPath(target) == RealPath(stored)
	}
	return slices.EqualFunc(strings.Split(target, "&"), strings.Split(stored, "&"), func(now, then string) bool {
		return now == then || valueDigest.ReplaceAllString(now, "="+Hidden) == then
	})
}

const (
	// plainWord is in one case, or in humps such as XISOAPAdapter. Or it is a version, such as v2.
	plainWord = `(([A-Za-z][a-z]{0,14}|[A-Z]{1,15})([A-Z][a-z]{3,14})*|[vV]\d\d?(\.\d\d?)?)`
	// shortNumber is a whole step, since several would make a long one.
	shortNumber = `\d{1,4}|\d\d?\.\d\d?`
)

var (
	plainStep  = regexp.MustCompile(`^(|` + shortNumber + `|` + plainWord + `([-_.]` + plainWord + `)*)$`)
	consonants = regexp.MustCompile(`[b-df-hj-np-tv-xz]{5}|[B-DF-HJ-NP-TV-XZ]{5}`)

	uuid    = regexp.MustCompile(`[[:xdigit:]]{8}(-[[:xdigit:]]{4}){3}-[[:xdigit:]]{12}`)
	longRun = regexp.MustCompile(`[[:alnum:]]{20,}`)
	word    = regexp.MustCompile(`[0-9]+|[A-Z]*[a-z]+|[A-Z]+`)
)

// isPlain reports whether a step of a path may be shown: it is a short number, or words that one can say.
func isPlain(step string) bool {
	return plainStep.MatchString(step) && !consonants.MatchString(step) && !looksRandom(step)
}

// looksRandom reports whether a step is a UUID, or long with only very short words. Storage format 2 masked these, so it must not change.
func looksRandom(step string) bool {
	const averageWord = 4
	return uuid.MatchString(step) || slices.ContainsFunc(longRun.FindAllString(step, -1), func(run string) bool {
		return len(run) <= averageWord*len(word.FindAllString(run, -1))
	})
}
