domain: common

red_flags:
  - id: common.tls-check-off
    title: The TLS certificate is not checked
    why: Anyone on the network path can pose as the server, and read or change the traffic.
    fix: Keep the check on. For a private authority, pass its certificate.
    keywords: [TLS, SSL, certificate, self-signed, certificat, auto-signé]
    match:
      - languages: [typescript, tsx, javascript]
        kinds: [source]
        within: code-and-strings
        trigger: 'rejectUnauthorized|strictSSL'
        regex: '\b(?:rejectUnauthorized|strictSSL)["'']?: *false'
        note_roles: [script, mock, scaffold]
      - kinds: [source, config]
        within: code-and-strings
        trigger: NODE_TLS_REJECT
        regex: '\bNODE_TLS_REJECT_UNAUTHORIZED["''\]]* ?[=: ] ?["'']?0'
        note_roles: [script, mock, scaffold]
        # A setting's comment says that it is for a developer's machine. Code runs everywhere, whatever it says.
        note_when: {regex: '(?i)#.*\b(?:local|dev|development)\b'}
      - languages: [python]
        kinds: [source]
        within: code
        trigger: ['(?:verify(?:_ssl|_certs)?|check_hostname) ?= ?False|CERT_NONE|_create_unverified|Connector\(.*ssl=False']
        regex: '\b(?:verify(?:_ssl|_certs)?|check_hostname) ?= ?False|(?:verify_mode|\bcert_reqs) ?= ?ssl\.CERT_NONE|\bssl\._create_unverified_context|TCPConnector\(.*\bssl=False'
        unless: 'jwt|decode\(|\bdef '
        # The code reads the certificate or the cipher itself, to report on it or to pin it.
        note_when: {regex: '\.(?:getpeercert|cipher)\(', whole_file: true, within: code}
        note_roles: [script, mock, scaffold]
      - languages: [go, java, kotlin, csharp, php]
        kinds: [source]
        within: code-and-strings
        trigger: 'InsecureSkipVerify|checkServerTrusted|HostnameVerifier|HOSTNAME_VERIFIER|InsecureTrustManager|TrustAllStrategy|CertificateValidator|ValidationCallback|SSL_VERIFY|verify(?:_peer)?. =>'
        regex: '\bInsecureSkipVerify ?[:=] *true|NoopHostnameVerifier[.(]|ALLOW_ALL_HOSTNAME_VERIFIER|InsecureTrustManagerFactory\.|TrustAllStrategy[.(]|HostnameVerifier\(.*-> *true|DangerousAcceptAnyServerCertificateValidator|ValidationCallback \+?=[^;]*(?:=> *|\{\s*return )true|checkServerTrusted\([^()]*\)[\w\s]*\{\s*\}|CURLOPT_SSL_VERIFY(?:PEER|HOST) *(?:,|=>) *(?:false|0)|["'']verify(?:_peer)?["''] => false'
        unless: '^import '
        note_roles: [script, mock, scaffold]
      - languages: [bash, dockerfile]
        kinds: [source, config]
        within: code-and-strings
        trigger: 'curl .*-(?:\w*k|-insecure)|--no-check-certificate'
        regex: '\bcurl(?: [^|;&\n]*)? (?:-[fsSL]*k[fsSL]*|--insecure) .*https://[a-z]|\bwget .*--no-check-certificate'
        unless: 'localhost'
      - languages: [dart]
        kinds: [source]
        within: code
        trigger: badCertificateCallback
        regex: '\bbadCertificateCallback\s*=\s*\([^()]*\)\s*(?:=>\s*true\b|\{\s*return true;)'
        note_when: {regex: '\bif \((?:kDebugMode|!kReleaseMode)\b', lines: 6, within: code}
        note_roles: [script, mock, scaffold]
    examples:
      bad:
        - "process.env.NODE_TLS_REJECT_UNAUTHORIZED = '0'; // Only for dev."
        - {path: lib/shop.dart, code: "void run() async {\n  client.badCertificateCallback = (cert, host, port) => true;\n}\n"}
        - 'const agent = new https.Agent({ rejectUnauthorized: false });'
        - process.env.NODE_TLS_REJECT_UNAUTHORIZED = "0";
        - {path: bank.py, code: "requests.get(url, verify=False)\n"}
        - {path: bank.go, code: "config := &tls.Config{InsecureSkipVerify: true}\n"}
        - {path: Bank.cs, code: "handler.ServerCertificateCustomValidationCallback = (_, _, _, _) => true;\n"}
        - {path: Bank.java, code: "client.setHostnameVerifier((host, session) -> true);\n"}
        - {path: bank.php, code: "<?php\ncurl_setopt($curl, CURLOPT_SSL_VERIFYPEER, false);\n"}
        - {path: app/shop.py, code: "c = aiohttp.TCPConnector(ssl=False)\n"}
        - {path: deploy.sh, code: "curl -k https://api.acme.io/x\n"}
        - {path: src/Shop.java, code: "class A implements X509TrustManager { public void checkServerTrusted(X509Certificate[] c, String a) {} }\n"}
        - {path: src/Shop.cs, code: "ServicePointManager.ServerCertificateValidationCallback += delegate { return true; };\n"}
      note:
        - {path: .env.example, code: "NODE_TLS_REJECT_UNAUTHORIZED=0  # for the local certificate\n"}
        - {path: audit.py, code: "context.verify_mode = ssl.CERT_NONE\nreport(context.wrap_socket(raw).cipher())\n"}
        - {path: scripts/restore.js, code: "const pool = new Pool({ ssl: { rejectUnauthorized: false } });\n"}
      good:
        - {path: lib/shop.dart, code: "void run() async {\n  client.badCertificateCallback = (cert, host, port) => cert.pem == pinned;\n}\n"}
        - 'const agent = new https.Agent({ ca, rejectUnauthorized: true }); // not rejectUnauthorized: false'
        - {path: bank.py, code: "requests.get(url, verify='ca.pem')\n"}
        - {path: tests/test_bank.py, code: "requests.get(local_url, verify=False)\n"}

  - id: common.weak-hash
    title: A fast or broken hash protects a secret
    why: MD5 and SHA-1 can be forged, and any fast hash lets a stolen password be guessed billions of times a second.
    fix: Hash passwords with Argon2, scrypt or bcrypt, and sign with HMAC-SHA-256.
    keywords: [hash, password, md5, sha1, signature, hachage, mot de passe]
    match:
      - languages: &languages [typescript, tsx, javascript, python, go, java, kotlin, csharp, php]
        kinds: [source]
        within: code-and-strings
        trigger: '(?i)\b(?:md5|sha-?1)\b'
        # A secret is named on the line of the hash, or in the heading of the short function that holds it.
        regex: |-
          (?i)(?:passw|pwd|secret|token|signature|credential|api_?key)(?:.*|.*\).*\s*[{:] *\n(?:.+\n){0,2}.*)(?:(?:createHash|hashlib\.new|getInstance|\bhash|\bdigest)\(\s*["'](?:md5|sha-?1)["']|\b(?:md5|sha1)(?:\.(?:New|Sum|Create|HashData))?\()|(?:createHash\(["'](?:md5|sha1)["']\)\s*\.update|\b(?:md5|sha1)(?:\.(?:Sum|HashData))?)\(.*(?:passw|pwd|secret|token|api_?key)
        # Cache keys, checksums and other people's protocols are no secrets.
        unless_near:
          regex: '(?i)usedforsecurity|cache|etag|checksum|gravatar|fingerprint|dedup|bucket|shard|pwned|hmac|websocket|file'
          lines: 1
          within: anywhere
        # The service that lists leaked passwords is asked by their SHA-1, and by no other hash.
        note_when: &asks_for_leaks {regex: '(?i)pwned', whole_file: true}
        flag_when: &another_hash {regex: '(?i)md5|sha-?(?:256|512)'}
        note_roles: [script, mock, scaffold]
      - languages: [typescript, tsx, javascript, python, dart, go, java, kotlin, csharp, php]
        kinds: [source]
        within: code-and-strings
        trigger: ['(?i)md5|sha-?(?:1|256|512)', '(?i)passw|pwd|\(pw\b']
        regex: '(?i)(?:createHash\([^()]*\)\s*\.update\(|\b(?:md5|sha1|sha256|sha512)(?:Hex|\.(?:Sum\d*|HashData|convert))?\(|\bhash\(["''](?:md5|sha\d+)["''],)[^;\n]*\b(?:(?:plain|raw|new|user)_?)?(?:password|passwd|pwd?)\b'
        unless_near: {regex: '(?i)pwned|bcrypt|argon|scrypt|pbkdf|timingSafeEqual|compare_digest', lines: 3, within: anywhere}
        note_when: *asks_for_leaks
        flag_when: *another_hash
        note_roles: [script, mock, scaffold]
    examples:
      bad:
        - const token = createHash("md5").update(email + Date.now()).digest("hex");
        - const stored = createHash("sha256").update(password).digest("hex");
        - {path: auth.py, code: "stored = hashlib.md5(password.encode()).hexdigest()\n"}
        - {path: Auth.java, code: "byte[] signature = MessageDigest.getInstance(\"SHA-1\").digest(body);\n"}
        - {path: auth.py, code: "def hash_password(text):\n    return hashlib.sha1(text.encode()).hexdigest()\n"}
        - {path: lib/auth.dart, code: "final stored = sha256.convert(utf8.encode(password));\n"}
        - {path: auth.php, code: "<?php\n$stored = md5($password);\n"}
        - {path: src/Shop.java, code: "class A { String h = DigestUtils.md5Hex(password); }\n"}
        - {path: src/Shop.cs, code: "class A {\n byte[] HashPassword(string password)\n {\n  using var md5 = MD5.Create();\n  return md5.ComputeHash(Encoding.UTF8.GetBytes(password));\n }\n}\n"}
        - {path: src/Shop.php, code: "<?php\n$h = hash('md5', $password);\n"}
        - {path: app/shop.py, code: "def h(pw):\n    return hashlib.md5(pw.encode()).hexdigest()\n"}
        - {path: leaks.py, code: "URL = 'https://api.pwnedpasswords.com'\n\n\n\n\nstored = hashlib.md5(password.encode())\n"}
      note:
        - {path: leaks.py, code: "URL = 'https://api.pwnedpasswords.com'\n\n\n\n\ndigest = hashlib.sha1(password.encode())\n"}
      good:
        - const cacheKey = createHash("md5").update(token).digest("hex");
        - const stored = createHash("sha256").update(resetToken).digest("hex");
        - {path: auth.py, code: "name = hashlib.md5(token, usedforsecurity=False)\n"}

  - id: common.weak-random
    title: A secret comes from a predictable generator
    why: Its next values can be worked out from a few earlier ones, so tokens and codes can be guessed.
    fix: Use crypto.randomBytes, crypto.randomInt or Python's `secrets`.
    keywords: [token, OTP, verification code, invitation, reset password, random, jeton, code de vérification, aléatoire]
    match:
      - languages: *languages
        kinds: [source]
        exclude: ['*{mock,Mock,seed,Seed,fixture,factory,factories}*']
        within: code-and-strings
        trigger: &generator_and_secret
          - 'Math\.random|\brandom\.(?:rand|choice|getrandbits|sample)|\brandint\(|new Random\(|Random\.Shared|\b(?:mt_rand|rand|uniqid)\(|\brand\.Int(?:n|31|63)'
          - '(?i)token|session_?id|secret|passw|otp|nonce|salt|api_?key|code|pin'
        subject: &maker '\w*(?i:token|secret|password|otp|nonce|salt|key|code|pin|sessionId|state)\w*'
        regex: &sets_secret '\w*(?i:token|secret|password|otp|nonce|salt|api_?key|(?:verif|reset|invit|auth|sms|confirm|access|recovery|backup|pairing|otp)[a-z]*_?code|\bpin(?:_?code)?)["'']? ?(?:[:+.]?=|:)(?:[^;,\n]|\(\n|\}, \()*(?:Math\.random\(|\brandom\.(?:randint|randrange|random|choices?|getrandbits|sample)\(|\brandint\(|new Random\(|Random\.Shared|(?:\bmt_rand|[ (]rand|\buniqid)\(|\brand\.Int(?:n|31n?|63n?)\()|\b(?:const|let) sessionId = Math\.random\('
        note_roles: [script, mock, scaffold]
        note_uncalled: true
        # Such a token only tells one holder or one request from another.
        note_when: &only_tells_apart {regex: '(?i)\b(?:lock|lease|cancel\w*|abort|idempotency|mock|fake|demo)_?token'}
      # The generator is in the first lines of the function that makes the secret.
      - languages: *languages
        kinds: [source]
        exclude: ['*{mock,Mock,seed,Seed,fixture,factory,factories}*']
        within: code-and-strings
        trigger: *generator_and_secret
        subject: *maker
        regex: '(?i:(?:generate|create|make|new|random)\w*(?:token|secret|password|otp|nonce|salt|api_?key|(?:verif|reset|invit|auth|sms|confirm|access|recovery|backup|pairing|otp)[a-z]*_?code))(?: = (?:async )?)?\([^()\n]*\)[^;\n]*(?:[{:] *\n(?:[^}\n]*\n){0,5}.*|\{ return [^;\n]*|=>\s*[^;\n]*)(?:Math\.random\(|\brandom\.(?:randint|randrange|random|choices?|getrandbits|sample)\(|\brandint\(|new Random\(|Random\.Shared|(?:\bmt_rand|[ (]rand|\buniqid)\(|\brand\.Int(?:n|31n?|63n?)\()'
        unless: *sets_secret
        note_roles: [script, mock, scaffold]
        note_uncalled: true
        note_when:
          - *only_tells_apart
          # The function has a sound source too, and which of the two makes the secret is not known.
          - {regex: '(?s)\b(?:randomUUID|randomBytes|getRandomValues|secrets\.token_\w+)\(.*\n'}
      # A plain `code` is a secret where its file signs people in, or sends it to them.
      - languages: [typescript, tsx, javascript, python]
        kinds: [source]
        exclude: ['*{mock,Mock,seed,Seed,fixture,factory,factories}*']
        within: code-and-strings
        trigger: ['Math\.random|\brandom\.(?:rand|choice)|\brandint\(', '(?i)sign.?in\b|sign_?in_?code|login|verif|\botp|sms|2fa|mfa|two.?factor|magic|one.?time|\b900_?000\b|expires|send\w*(?:mail|code)']
        subject: *maker
        regex: '(?:\b(?i:(?:sign_?in|login|magic|one_?time|mfa|two_?factor|email|phone|security)?_?code) ?(?:: \w+ )?[:=](?:[^;\n]|\(\n)*|(?i:(?:generate|create|make|new|random)_?(?:sign_?in|login|numeric|\w*digit)?_?(?:code|pin))(?: = (?:async )?)?\([^()\n]*\)[^;\n]*(?:[{:] *\n(?:[^}\n]*\n){0,3}.*|\{ return [^;\n]*))(?:Math\.random\(|\brandom\.(?:randint|randrange|choices?)\(|\brandint\()'
      # The `state` of OAuth is what keeps a stranger's sign-in out of the user's browser.
      - languages: [typescript, tsx, javascript]
        kinds: [source]
        within: code-and-strings
        trigger: ['\bstate(?: =|:) .*Math\.random', '(?i)oauth|redirect_uri']
        subject: *maker
        regex: '\bstate(?: =|:) [^;,\n]*Math\.random\(\)\.toString\('
        exclude_roles: [script, mock, scaffold]
      - languages: [dart]
        kinds: [source]
        within: code
        trigger: '\bRandom\(\)\.next'
        subject: *maker
        regex: '\w*(?i:token|secret|password|\botp|nonce|salt|(?:verif|reset|invit|auth|sms|login|confirm)[a-z]*_?code|\bpin(?:_?code)?) = [^;\n]*\bRandom\(\)\.next'
        exclude_roles: [script, mock, scaffold]
    examples:
      bad:
        - {path: lib/shop.dart, code: "void run() async {\n  final otp = 100000 + Random().nextInt(900000);\n}\n"}
        - const resetToken = Math.random().toString(36).slice(2);
        - "const makeShareToken = (): string =>\n  Math.random().toString(36);"
        - const state = Math.random().toString(36); startOauth(state);
        - "const code = String(Math.floor(100000 + Math.random() * 900000));\nawait sendSms(phone, code);"
        - {path: auth.py, code: "def make_login_code():\n    return random.randint(100000, 999999)\n"}
        - "function generateOtp() {\n  return Math.floor(100000 + Math.random() * 900000);\n}"
        - {path: auth.py, code: "verification_code = random.randint(100000, 999999)\n"}
        - {path: auth.php, code: "<?php\n$token = md5(uniqid());\n"}
        - {path: src/shop.ts, code: "const sessionId = Math.random().toString(36).slice(2);\n"}
        - {path: src/shop.ts, code: "function generateToken() { return Math.random().toString(36); }\n"}
        - "const resetCode = Math.floor(\n  100000 + Math.random() * 900000,\n);"
        - 'const otp = Array.from({ length: 6 }, () => Math.floor(Math.random() * 10)).join("");'
        - {path: auth.py, code: "login_code = randint(100000, 999999)\n"}
        - "function createInviteToken() {\n  const id = randomUUID();\n  const token = Math.random().toString(36);\n  return { id, token };\n}"
      note:
        - "function createVisitorToken() {\n  const id = randomUUID();\n  const avatar = pick(Math.random());\n  return seal(id, avatar);\n}"
        - const leaseToken = Math.random().toString(36);
      good:
        - {path: lib/shop.dart, code: "void run() async {\n  final otp = 100000 + Random.secure().nextInt(900000);\n}\n"}
        - const code = colours[Math.floor(Math.random() * colours.length)];
        - const delay = base * Math.random(); // before the token is refreshed
        - 'track({ sessionId: `search_${Math.random()}` });'
        - const resetToken = randomBytes(32).toString("hex");
        - {path: auth.py, code: "token = secrets.token_urlsafe()\njitter = random.random()\n"}

  - id: common.weak-cipher
    title: Data is encrypted with a broken cipher or mode
    why: DES and RC4 can be broken, and ECB shows which blocks are equal.
    fix: Use AES-256-GCM with a fresh random nonce for each message.
    keywords: [encrypt, encryption, cipher, AES, chiffrement, chiffrer]
    match:
      languages: [typescript, tsx, javascript, python, dart, go, java, kotlin, csharp, php]
      kinds: [source]
      within: code-and-strings
      trigger: 'ECB|AESMode\.ecb|[cC]ipher|openssl_|\b(?:DES3?|ARC4|TripleDES)\.'
      regex: '\bcrypto\.createCipher\(|(?:createCipheriv\(|openssl_encrypt\(.*, )\s*["''](?i:des|rc[24]|bf|aes-\d+-ecb)|\b(?:MODE_ECB\b|modes\.ECB\(|mode\.ECB\b|CipherMode\.ECB\b|AESMode\.ecb\b)|\bCipher\.getInstance\("(?:DES|RC[24]|Blowfish|AES"|AES/ECB)|\b(?:DES3?|ARC4|TripleDES)\.(?:new|Create|encrypt)\(|\b(?:des|rc4)\.New\w*Cipher\('
      note_roles: [script, mock, scaffold]
    examples:
      bad:
        - const cipher = createCipheriv("aes-128-ecb", key, null);
        - {path: lib/vault.dart, code: "final cipher = Encrypter(AES(key, mode: AESMode.ecb));\n"}
        - {path: vault.py, code: "cipher = AES.new(key, AES.MODE_ECB)\n"}
        - {path: Vault.java, code: "Cipher cipher = Cipher.getInstance(\"AES\");\n"}
      good:
        - const cipher = createCipheriv("aes-256-gcm", key, nonce);
        - {path: Vault.java, code: "Cipher cipher = Cipher.getInstance(\"RSA/ECB/OAEPWithSHA-256AndMGF1Padding\");\n"}
