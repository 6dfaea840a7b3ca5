//! The words of the pages, in English, Korean and Chinese. The last two are model-written.

/// `{0}` and `{1}` stand for values.
pub type Phrase = [&'static str; 3];

pub const LANGUAGE: Phrase = ["en", "ko", "zh-CN"];

pub const CLASS: Phrase = ["Submissions: {0}. Checks: {1}.", "제출물 {0}개, 검사 {1}개", "提交 {0} 份，检查 {1} 项"];
pub const MOST_FAILED: Phrase = ["Checks, the most failed first", "많이 틀린 검사 순서", "检查项（按未通过人数排序）"];
pub const FAILED_BY: Phrase = ["{0} failed", "{0}명 실패", "{0} 人未通过"];
pub const MARKS: Phrase = ["Marks", "점수", "成绩"];
pub const BACK: Phrase = ["Back to the marks", "점수표로", "返回成绩表"];
pub const FOLDER_USED: Phrase = ["The project is in {0}.", "채점한 폴더: {0}", "评分所用的文件夹：{0}"];
pub const MARK_WORDS: [Phrase; 3] =
    [["passed", "통과", "通过"], ["failed", "실패", "未通过"], ["no mark", "미채점", "未评分"]];
pub const NO_PICTURES: Phrase = [
    "The pictures are left out to keep this page small. The page of --feedback has them.",
    "페이지 크기를 줄이려고 그림을 생략했습니다. --feedback 페이지에는 그림이 있습니다.",
    "为减小页面体积，已省略图片。--feedback 生成的页面中有图片。",
];

pub const UNMARKED: Phrase = [
    "This check could not be marked. That says nothing about the program.",
    "이 검사는 채점하지 못했습니다. 프로그램이 틀렸다는 뜻은 아닙니다.",
    "此项检查未能评分。这并不表示程序有错。",
];
pub const NOT_BUILT: Phrase =
    ["The program could not be built.", "프로그램을 빌드하지 못했습니다.", "程序未能编译生成。"];
pub const NOT_STARTED: Phrase = [
    "The program did not run as far as this check.",
    "프로그램이 이 검사까지 실행되지 못했습니다.",
    "程序没有运行到此项检查。",
];
pub const STOPPED: Phrase = [
    "The program passed a limit, and was stopped.",
    "프로그램이 제한을 넘어서 중단되었습니다.",
    "程序超出限制，已被终止。",
];
pub const CRASHED: Phrase =
    ["The program crashed, with {0}.", "프로그램이 {0} 시그널로 비정상 종료했습니다.", "程序因信号 {0} 而崩溃。"];
pub const CORRUPTED: Phrase = [
    "The program read or wrote a device with a length that would harm the kit's kernel.",
    "프로그램이 키트의 커널을 손상시킬 수 있는 길이로 장치를 읽거나 썼습니다.",
    "程序读写设备时所用的长度会破坏开发板的内核。",
];
pub const ENDED: Phrase = [
    "The program had already ended, with status {0}.",
    "프로그램이 이미 종료되었습니다(종료 코드 {0}).",
    "程序已经退出（退出码 {0}）。",
];
pub const NOT_MET: Phrase = [
    "The program did not do what this check expects.",
    "프로그램이 이 검사에서 기대한 대로 동작하지 않았습니다.",
    "程序的行为与此项检查的要求不符。",
];
pub const AS_ABOVE: Phrase = ["The cause is the same as above.", "원인은 위와 같습니다.", "原因同上。"];

pub const EXPECTED: Phrase = ["Expected", "기대한 결과", "预期"];
pub const ACTUAL: Phrase = ["Found", "실제 결과", "实际"];
pub const DETAILS: Phrase = ["Details", "자세한 내용(영어)", "详细信息（英文）"];
pub const HINT: Phrase = ["Hint", "힌트", "提示"];
pub const WARNING: Phrase = ["Warning", "경고", "警告"];
pub const OUTPUT: Phrase = ["Output", "출력", "输出"];
pub const KIT: Phrase = ["The kit at the failure", "실패한 순간의 키트", "出错时的开发板"];
pub const DIFFERENCE: Phrase = [
    "The expected screen, the actual one, and the differences in magenta",
    "기대한 화면, 실제 화면, 다른 부분(자홍색)",
    "预期画面、实际画面和不同之处（品红色）",
];
pub const TIMELINE: Phrase = ["What happened", "진행 과정", "运行过程"];
pub const NO_EVENTS: Phrase = [
    "There was no input and no change from {0} to {1} ms.",
    "{0} ms부터 {1} ms까지 입력도 변화도 없었습니다.",
    "从 {0} ms 到 {1} ms 没有任何输入或变化。",
];
pub const LEFT_OUT: Phrase =
    ["Earlier events that are left out: {0}.", "앞의 이벤트 {0}개는 생략했습니다.", "已省略更早的 {0} 个事件。"];

pub const ON: Phrase = ["on", "켜짐", "开"];
pub const OFF: Phrase = ["off", "꺼짐", "关"];
pub const ALL_OFF: Phrase = ["all off", "모두 꺼짐", "全部关"];
pub const ONLY_ON: Phrase = ["only {0} on", "{0}번만 켜짐", "仅 {0} 号开"];
pub const LAMP: Phrase = ["{0} {1}", "{0}번 {1}", "{0} 号{1}"];
pub const NONE: Phrase = ["none", "없음", "无"];
pub const TURNS: [Phrase; 2] = [
    ["turns left, speed {0}", "왼쪽 회전, 속도 {0}", "向左转，速度 {0}"],
    ["turns right, speed {0}", "오른쪽 회전, 속도 {0}", "向右转，速度 {0}"],
];
pub const PRESSED: Phrase = ["{0} pressed", "{0} 누름", "按下 {0}"];
pub const RELEASED: Phrase = ["{0} released", "{0} 뗌", "松开 {0}"];
pub const TOUCHED: Phrase = ["touch at {0}", "{0} 터치", "触摸 {0}"];
pub const LIFTED: Phrase = ["finger lifted", "손가락 뗌", "手指抬起"];

pub const CONTAINS: Phrase = ["contains \"{0}\"", "\"{0}\" 포함", "包含“{0}”"];
pub const MATCHES: Phrase = ["matches the pattern {0}", "정규식 {0}에 맞음", "匹配正则表达式 {0}"];
pub const LINE: Phrase = ["line {0} {1}", "{0}번째 줄 {1}", "第 {0} 行{1}"];
pub const PIXEL: Phrase = ["Pixel {0}", "픽셀 {0}", "像素 {0}"];
pub const LIKE_PICTURE: Phrase = ["like the picture {0}", "그림 {0}처럼 보임", "与图片 {0} 一致"];
pub const CHANGES: Phrase = ["changes", "바뀜", "发生变化"];
pub const FILE: Phrase = ["File {0}", "파일 {0}", "文件 {0}"];
pub const EXISTS: Phrase = ["exists", "있음", "存在"];
pub const PROGRAM: Phrase = ["Program", "프로그램", "程序"];
pub const EXITS: Phrase = ["ends with status {0}", "종료 코드 {0}(으)로 끝남", "以退出码 {0} 结束"];
pub const KEEPS_RUNNING: Phrase = ["keeps running", "계속 실행됨", "持续运行"];
pub const FOR: Phrase = ["for {0} ms", "{0} ms 동안", "持续 {0} ms"];
pub const AFTER_INPUT: Phrase = ["at some time after the input", "입력 후 한 번 이상", "输入后至少出现一次"];
pub const TIMES: Phrase = ["{0}× after the input", "입력 후 {0}번", "输入后出现 {0} 次"];
pub const EACH: Phrase = ["each time for {0} ms", "매번 {0} ms 동안", "每次持续 {0} ms"];
pub const BLINKING: Phrase =
    ["blinking, with a change each {0} ms", "{0} ms 간격으로 깜빡임", "闪烁，每 {0} ms 变化一次"];
pub const NEVER: Phrase = ["never {0}", "{0} 상태가 되면 안 됨", "不应出现：{0}"];

/// By the names that scripts use.
pub const DEVICES: [(&str, Phrase); 22] = [
    ("input", ["Input", "입력", "输入"]),
    ("dot", ["Dot matrix", "도트 매트릭스", "点阵"]),
    ("lcd", ["Text LCD", "텍스트 LCD", "字符 LCD"]),
    ("fnd", ["FND", "FND", "数码管"]),
    ("led", ["LED", "LED", "LED"]),
    ("dip", ["DIP switches", "DIP 스위치", "拨码开关"]),
    ("buzzer", ["Buzzer", "버저", "蜂鸣器"]),
    ("motor", ["Motor", "모터", "电机"]),
    ("switches", ["Push switches", "푸시 스위치", "按键开关"]),
    ("keys", ["Keys", "키", "按键"]),
    ("screen", ["Screen", "화면", "屏幕"]),
    ("lux", ["Light", "조도", "光照"]),
    ("temperature", ["Temperature", "온도", "温度"]),
    ("humidity", ["Humidity", "습도", "湿度"]),
    ("pressure", ["Pressure", "기압", "气压"]),
    ("altitude", ["Altitude", "고도", "海拔"]),
    ("smoke", ["Smoke", "연기", "烟雾"]),
    ("position", ["Position", "위도와 경도", "纬度和经度"]),
    ("card", ["Card", "카드", "卡片"]),
    ("camera", ["Camera", "카메라", "摄像头"]),
    ("sound", ["Speaker", "스피커", "扬声器"]),
    ("playing", ["Playing", "재생 중", "正在播放"]),
];
