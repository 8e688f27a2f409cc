package lang

var languages = []Language{
	{ // English
		Months: "january|february|march|april|may|june|july|august|september|october|november|december",
		Today:  "today", Yesterday: "yesterday",
		Wrote: "wrote|writes|said", On: "on|at|in", Quoting: "Quoting", WroteOn: "wrote on", AfterDate: "am|pm|a.m|p.m",
		From: "from", Sent: "sent|date", Subject: "subject", To: "to",
		OtherFields: "cc|bcc|reply-to|message-id|in-reply-to|references|content-type|importance|organization|newsgroups|attachments",
		Message:     "messag|mail", Original: "origin|reply", Forwarded: "forward",
		Banners: "Begin forwarded message|Original message:|Original Message:",
		Re:      "re|ref", Fwd: "fwd|fw",
		Greetings: "hi|hello|dear|hey|greetings|hiya|howdy|folks|good morning|good afternoon|good evening|good day",
		Closings: "thanks|thank|regards|best|cheers|sincerely|kind|greetings|warm|many|yours|br|rgds|bye|warmly|with regards|" +
			"with best|all the best|good luck",
		SentFrom: "Sent from my |Sent from Mail |Sent from Yahoo|Sent from Outlook|Sent with |Get Outlook for ",
		Legal: "confidential|privileged|intended recipient|intended only|intended solely|addressee|prohibited|disclos|unauthori|" +
			"notify the sender|notify us|in error|this e-mail|this email|this message|this communication|delete|liabil|virus|" +
			"registered in|registered office|charity|company number|disclaimer|provided as is|all risk|warrant",
	},
	{ // German
		Months: "januar/jänner|februar|märz/mrz|april|mai|juni|juli|august|september|oktober|november|dezember",
		Today:  "heute", Yesterday: "gestern",
		Wrote: "schrieb", On: "am", Quoting: "Zitat von", WroteOn: "schrieb am", AfterDate: "uhr",
		From: "von", Sent: "gesendet|datum", Subject: "betreff", To: "an", OtherFields: "kopie",
		Message: "nachricht", Original: "urspr", Forwarded: "weitergeleitet", Banners: "Anfang der weitergeleiteten",
		Re: "aw", Fwd: "wg",
		Greetings: "hallo", Closings: "gruß|grüße|mfg",
		SentFrom: "Von meinem |Diese Nachricht wurde von meinem|Gesendet von Outlook",
		Legal:    "vertraulich|empfänger",
		Failures: "fehler:|Fehler in |Fehler bei |Fehler beim |Datei oder Verzeichnis nicht gefunden|Keine Berechtigung|Kommando nicht gefunden|" +
			"Befehl nicht gefunden|Keine Regel|Nicht definierter Verweis|undefinierter Verweis|schwerwiegender Fehler:|" +
			"Schwerwiegender Fehler:|Syntaxfehler|Verbindungsaufbau abgelehnt|Auf dem Gerät ist kein Speicherplatz|" +
			"Die Operation ist nicht erlaubt|Das Argument ist ungültig",
		Crashes:  "Speicherzugriffsfehler|Ungültiger Maschinenbefehl|Gleitkomma-Ausnahme|Speicherabzug geschrieben",
		Doubts:   "nicht gefunden|fehlgeschlagen|kann nicht|konnte nicht|nicht möglich|ungültig~|unbekannt~",
		Echoes:   "] Fehler |Ausführung angehalten|Kompilierung beendet",
		Warnings: "warnung:|Warnmeldung",
	},
	{ // French
		Months: "janvier|février/fevrier|mars|avril|mai|juin|juillet|août/aout|septembre|octobre|novembre|décembre/decembre",
		Wrote:  "a écrit|a ecrit", On: "le", Quoting: "Selon",
		From: "de", Sent: "envoyé|date", Subject: "objet|sujet", To: "à|À|a|pour", OtherFields: "copie",
		Forwarded: "transféré|réexpédié", Banners: "Début du message ré",
		Fwd:       "tr",
		Greetings: "bonjour", Closings: "cordialement",
		SentFrom: "Envoyé de mon |Envoyé depuis mon |Envoyé à partir de ",
		Legal:    "confidentiel|destinata",
		Failures: "erreur:|erreur :|erreur fatale|Erreur dans |Aucun fichier ou dossier de ce|Permission non accordée|commande introuvable|" +
			"Aucune règle pour|référence indéfinie|erreur de syntaxe|Connexion refusée|Aucun espace disponible|Opération non permise|" +
			"Argument invalide",
		Crashes:  "Erreur de segmentation|Instruction non permise|Exception en point flottant",
		Doubts:   "impossible d~|introuvable|ne peut|échec|a échoué|invalide",
		Echoes:   "] Erreur |Exécution arrêtée|compilation terminée",
		Warnings: ": attention:|: attention :|avertissement:|Message d'avis",
	},
	{ // Spanish
		Months: "enero|febrero|marzo|abril|mayo|junio|julio|agosto|septiembre/setiembre|octubre|noviembre|diciembre",
		Wrote:  "escribió|escribio", On: "el",
		From: "de", Sent: "enviado|enviado el|fecha", Subject: "asunto", To: "para",
		Message: "mensaje", Forwarded: "reenviado",
		Fwd:       "rv",
		Greetings: "hola", Closings: "saludos",
		SentFrom: "Enviado desde mi ",
		Legal:    "confidencial",
		Failures: "Error en |error fatal:|No existe el fichero o el directorio|No existe el archivo o el directorio|Permiso denegado|" +
			"orden no encontrada|no se encontró la orden|No hay ninguna regla|sin definir|error sintáctico|error de sintaxis|" +
			"Conexión rehusada|No queda espacio|Operación no permitida|Argumento inválido",
		Crashes:  "Violación de segmento|Instrucción ilegal|Excepción de coma flotante",
		Doubts:   "no se puede|no se pudo|no encontrado|falló|inválido",
		Echoes:   "Ejecución interrumpida|compilación terminada",
		Warnings: "aviso:|Mensajes de aviso",
	},
	{ // Portuguese
		Months: "janeiro|fevereiro|março|abril|maio|junho|julho|agosto|setembro|outubro|novembro|dezembro",
		Wrote:  "escreveu", On: "em", Quoting: "Citando", WroteOn: "escreveu no",
		From: "de", Sent: "enviada|enviada em|enviado em|data", Subject: "assunto", To: "para",
		Message: "mensagem",
		Re:      "res", Fwd: "enc",
		SentFrom: "Enviado do meu ",
	},
	{ // Italian
		Months: "gennaio|febbraio|marzo|aprile|maggio|giugno|luglio|agosto|settembre|ottobre|novembre|dicembre",
		Wrote:  "ha scritto", On: "il",
		From: "da", Sent: "inviato|data", Subject: "oggetto", To: "a",
		Forwarded: "inoltrato",
		Re:        "rif|r",
		Greetings: "ciao", Closings: "ciao",
		SentFrom: "Inviato da i",
	},
	{ // Dutch
		Months: "januari|februari|maart/mrt|april|mei|juni|juli|augustus|september|oktober|november|december",
		Wrote:  "het volgende geschreven|schreef", On: "op", WroteOn: "schreef op", AfterDate: "heeft",
		From: "van", Sent: "verzonden|datum", Subject: "onderwerp", To: "aan",
		Message: "bericht", Original: "oorspronkelijk", Forwarded: "doorgestuurd",
		Re:       "antw",
		SentFrom: "Verstuurd vanaf mijn ",
	},
	{ // Swedish, Danish and Norwegian
		Months: "januari|februari|mars/marts|april|maj/mai|juni|juli|augusti|september|oktober|november|december/desember",
		Wrote:  "skrev", On: "den|på", WroteOn: "skrev",
		From: "från|fra", Sent: "skickat|sendt|dato", Subject: "Ämne|emne", To: "till|til", OtherFields: "kopia|kopi",
		Message: "meddel|melding|besked", Original: "urspr|oprindelig|opprinnelig",
		Re:       "sv",
		SentFrom: "Sendt fra min |Skickat från min ",
	},
	{ // Polish
		Months: "stycznia|lutego|marca|kwietnia|maja|czerwca|lipca|sierpnia|września|października|listopada|grudnia",
		Wrote:  "napisał(a)|napisała|napisał|pisze", On: "w|dnia", AfterDate: "użytkownik",
		From: "od", Sent: "wysłano", Subject: "temat", To: "do",
		Message: "wiadomo", Original: "oryginal",
		Re: "odp",
	},
	{ // Russian
		Months: "января|февраля|марта|апреля|мая/май|июня/июнь|июля/июль|августа|сентября|октября|ноября|декабря",
		Wrote:  "написал(а)|написала|написал|пишет", AfterDate: "г|от|пользователь",
		From: "От", Sent: "Отправлено|Дата", Subject: "Тема", To: "Кому", OtherFields: "Копия",
		Message: "сообщение", Original: "исходное", Forwarded: "пересыла",
	},
	{ // Chinese
		Afternoon: "下午",
		Wrote:     "写道|寫道", On: "在|于|於",
		From: "发件人|寄件者", Sent: "发送时间|日期|时间|寄件日期", Subject: "主题|主旨", To: "收件人|收件者", OtherFields: "抄送",
		Message: "邮件", Original: "原始", Forwarded: "转发",
		Re: "答复|回复|回覆", Fwd: "转发",
		SentFrom: "发自我的",
		Failures: "错误：|错误:|错误于|错误在|錯誤：|致命错误|没有那个文件或目录|权限不够|未找到命令|" +
			"没有规则可|未定义的引用|语法错误|拒绝连接|设备上没有空间|不允许的操作|无效的参数",
		Crashes:  "段错误|非法指令|浮点数例外|核心已转储",
		Doubts:   "无法|失败|找不到|不存在",
		Echoes:   "] 错误 |停止执行|编译中断",
		Warnings: "警告：|警告:|警告信息",
	},
	{ // Japanese
		Afternoon: "午後",
		Wrote:     "のメッセージ|のメール|さんは書きました|書きました",
		From:      "差出人|送信者", Sent: "送信日時|日付", Subject: "件名", To: "宛先",
		Message: "メッセージ", Original: "元の", Forwarded: "転送",
		SentFrom: "iPhoneから送信",
		Failures: "エラー:|でエラー|致命的エラー|そのようなファイルやディレクトリはありません|" +
			"許可がありません|コマンドが見つかりません|ルールがありません|定義されていない参照|" +
			"構文エラー|接続を拒否されました|デバイスに空き領域がありません|" +
			"許可されていない操作です|無効な引数です",
		Crashes:  "コアダンプ|浮動小数点例外",
		Doubts:   "できません|失敗しました|見つかりません",
		Echoes:   "] エラー |実行が停止されました|コンパイルを停止しました",
		Warnings: "警告メッセージ",
	},
	{ // Finnish
		Months: "tammikuuta|helmikuuta|maaliskuuta|huhtikuuta|toukokuuta|kesäkuuta|heinäkuuta|elokuuta|syyskuuta|lokakuuta|marraskuuta|joulukuuta",
		Wrote:  "kirjoitti", WroteOn: "kirjoitti",
		From: "lähettäjä", Sent: "lähetetty", Subject: "aihe", To: "vastaanottaja", OtherFields: "kopio",
		Re: "vs",
	},
	{ // Ukrainian
		Months: "січня|лютого|березня|квітня|травня|червня|липня|серпня|вересня|жовтня|листопада|грудня",
		Wrote:  "написав|пише", AfterDate: "користувач", From: "Від",
	},
	{ // Czech
		Months: "ledna|února|března|dubna|května|června|července/čvc|srpna|září|října|listopadu|prosince",
		Wrote:  "napsal(a)|napsal", On: "dne",
	},
	{Wrote: "va escriure"}, // Catalan
	{ // Hungarian
		Months: "január|február|március|április|május|június|július|augusztus|szeptember|október|november|december",
		Wrote:  "írta", WroteOn: "ezt írta",
	},
	{ // Romanian
		Months: "ianuarie|februarie|martie|aprilie|mai|iunie|iulie|august|septembrie|octombrie|noiembrie|decembrie",
		Wrote:  "a scris", On: "la",
	},
	{ // Turkish
		Months: "ocak|şubat|mart|nisan|mayıs|haziran|temmuz|ağustos|eylül|ekim|kasım|aralık",
		Wrote:  "yazdı",
	},
	{Wrote: "έγραψε"}, // Greek
	{Wrote: "작성"},     // Korean
	{Months: "januari|februari|maret|april|mei|juni|juli|agustus|september|oktober|november|desember"}, // Indonesian
}
