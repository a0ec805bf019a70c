import tomllib

import pytest

from aggregator.normalize.names import DATA
from aggregator.normalize.normalizer import Normalizer
from aggregator.normalize.tags import MAX_TAGS
from aggregator.normalize.tags_file import built_in_tags
from tests.support.normalizing import normalized


@pytest.mark.parametrize(
    ("title", "tags"),
    [
        ("Art Director", ""),
        ("JavaScript Developer", "javascript"),
        ("Go-to-Market Lead", "lead"),
        ("Engineer, Go To Market", ""),
        ("Backend Developer (Go)", "go"),
        ("Go Developer", "go"),
        ("SENIOR GO ENGINEER", "go senior"),
        ("Software Engineer - Rust", "rust"),
        ("Lifeguard: swift to react in an emergency", ""),
        ("Lifeguard: Swift to React in an Emergency", ""),
        ("C# / .NET Developer", ".net c#"),
        ("C/C++ Programmer", "c c++"),
        ("C++17 Programmer", "c++"),
        ("ASP.NET Core Developer", ".net"),
        ("Net Zero Analyst at example.net", ""),
        ("R Programmer", "r"),
        ("Data Analyst (R)", "r"),
        ("R&D Engineer", ""),
        ("Class C Driver", ""),
        ("Spring 2027 Intern", "intern internship"),
        ("Sr. Python-Entwickler (m/w/d) in Teilzeit", "part-time python senior"),
        ("Senior Care Assistant", ""),
        ("Lead Generation Specialist", ""),
        ("Staff Nurse", ""),
        ("Staff Software Engineer", "staff"),
        ("Smart Contract Auditor", ""),
        ("Designer (6-month contract)", "contract"),
        ("senior react developer", "react senior"),
        ("Senior SWIFT Engineer, Payments", "senior"),
        ("Excel Specialist", "excel"),
        ("R Shiny Developer", "r"),
        ("Mid/Senior Go Lang Developer", "go mid senior"),
        ("Staff Rust Engineer", "rust staff"),
        ("Assistant to CEO", ""),
        ("Pythonエンジニア", "python"),
        ("Welder (AWS D1.1)", ""),
        ("AWS Engineer", "aws"),
        ("Vice Principal", ""),
        ("Principal, Elementary School", ""),
        ("Senior Staff Nurse", "senior"),
        ("Senior Staff Engineer", "senior staff"),
        ("Secretary to the Managing Director", ""),
        ("Assistant to the Director Part Time", "part-time"),
        ("Temporary Works Engineer", ""),
        ("Senior Community Manager", "senior"),
        ("Senior High Performance Computing Engineer", "senior"),
        ("Looking for Senior Python Developer", "python senior"),
        ("Staff to Principal Engineer", "principal"),
        ("Chief of Staff to the CEO", ""),
        ("Principal Software Engineer, School Products", "principal"),
    ],
)
def test_titles(title, tags):
    assert sorted(normalized(title=title).tags) == tags.split()


@pytest.mark.parametrize(
    ("description", "tags"),
    [
        ("Our services are written in Go.", "go"),
        ("stack: python, go, rust", "go python rust"),
        ("Statistics in R or Python", "python r"),
        ("<li>Docker</li><li>K8s</li><li>React</li>", "docker kubernetes react"),
        ("Node.js, HTML5 and machine-learning", "html machine-learning node.js"),
        ("Go the extra mile, excel at it and spark joy. Ready, set, go!", ""),
        ("Learn Python and go far", "python"),
        ("We use SQL and Java. Go ahead and contact Julia. Ben Spring runs it.", "java sql"),
        ("A Series C firm selling B2C to the C-suite, with English at C1", ""),
        ("Salesforce(R) and SWIFT payments", "salesforce"),
        ("You report to a senior director, full-time", ""),
        ('<a href="https://aws.example/index.php">Apply</a>', ""),
        ("<ul><li>Go</li><li>R</li><li>React</li></ul>", "go r react"),
        ("<h3>Requirements</h3><ul><li>Go</li><li>Patience</li></ul>", "go"),
        ("<h3>Our values</h3><ul><li>Unity</li><li>Patience</li></ul>", ""),
        ("Go is our main language. You know Swift. Rust is a plus.", "go rust swift"),
        ("MS Office (Word, Excel, PowerPoint)", "excel"),
        ("SPSS, Stata or R", "r"),
        ("Spread the word, go far and excel", ""),
        ("Un travail légitime et agité", ""),
        ("Weld to AWS and ASME standards.", ""),
        ("Experience with CBT, DBT and trauma-informed care.", ""),
        ("A therapy company. You will model data with SQL and dbt.", "dbt sql"),
        (
            "Our clinical trials platform is hosted on GCP with Terraform and Docker.",
            "docker gcp terraform",
        ),
        ("Knowledge of ICH GCP guidelines for clinical trials.", ""),
        ("LLB or LLM from a recognised law school.", ""),
        ("Salary PHP 25,000 per month.", ""),
        ("Experience with PHP 8 and MySQL.", "mysql php"),
        ("Apply on school.example/vacancies.html", ""),
        ("Starting in Spring, our resort reopens.", ""),
        ("Questions? Speak with Ruby.", ""),
        ("Strong background in Ruby.", "ruby"),
        ("Track stock in Excel.", "excel"),
        ("Manage Azure at our office in Long Beach.", "azure"),
        ("Budujemy ETL. Biuro: ul. Prosta 5", "etl"),
        ("Was erwarte ich? Eine Plattform in der GCP.", "gcp"),
        ("About the JD: build LLM applications.", "llm"),
        (
            "You use Excel, SAP and Salesforce daily. We reopen in the Spring.",
            "excel salesforce sap",
        ),
        ("Download our app for iOS or Android to pick shifts.", ""),
    ],
)
def test_descriptions(description, tags):
    assert sorted(normalized(description=description).tags) == tags.split()


@pytest.mark.parametrize("word", ["FullTime", "FULL_TIME", "Full-time", "fulltime_permanent"])
def test_employment_in_the_sources_own_word(word):
    assert normalized(employment=word).tags == ["full-time"]


def test_the_title_can_show_another_sense_of_a_word_in_the_description():
    assert normalized(title="Welder", description="AWS certificate needed").tags == []
    assert normalized(title="Engineer", description="AWS certificate needed").tags == ["aws"]


@pytest.mark.parametrize(
    ("title", "description", "tags"),
    [
        ("Data Engineer", "We speed up clinical trials. Our platform runs on GCP.", "gcp"),
        ("Analytics Engineer", "We make therapy affordable. You own our dbt project.", "dbt"),
        ("Backend Engineer", "Strong PHP skills. Free sessions with a therapist.", "php"),
        ("Data Analyst", "Use Salesforce, with data in Snowflake.", "salesforce snowflake"),
    ],
)
def test_a_technical_title_gives_words_their_technical_sense(title, description, tags):
    assert sorted(normalized(title=title, description=description).tags) == tags.split()


def test_other_senses_name_only_known_tags_and_spellings():
    senses, tags = tomllib.loads((DATA / "other_senses.toml").read_text("utf-8")), built_in_tags()
    spellings = [*tags.skills.values(), *tags.levels.values(), *tags.employment.values()]
    assert set(senses["signs"]) <= {text.lower() for texts in spellings for text in texts}
    assert set(senses["everyday"].split()) <= set(tags.skills)


def test_only_known_labels_become_tags():
    assert normalized(tags=("Golang", "react", "@everyone", "digital nomad")).tags == [
        "go",
        "react",
    ]


def test_the_most_telling_tags_come_first():
    job = normalized(
        title="Senior Rust Developer", employment="Contract", tags=("sql",), description="AWS"
    )
    assert job.tags == ["rust", "senior", "sql", "contract", "aws"]


def test_an_operator_adds_and_removes_tags(tmp_path):
    path = tmp_path / "tags.toml"
    path.write_text(
        'ignore = ["lead paint"]\n'
        '[skills]\nwelding = ["tig", "schweißen", "сварка"]\npython = ["cpython"]\njira = []\n'
        '[levels]\nmaster = ["meister"]\n',
        "utf-8",
    )
    normalizer = Normalizer(path)
    job = normalized(normalizer, title="Meister, lead paint", description="TIG, CPython and Jira")
    assert job.tags == ["master", "python", "welding"]
    for text in ("Schweißen", "Сварка"):
        assert normalized(normalizer, description=f"{text}, Python").tags == ["python", "welding"]


def test_tags_are_limited(tmp_path):
    names = [f"skill{a}{b}" for a in "abcdefg" for b in "abcdefg"]
    path = tmp_path / "tags.toml"
    path.write_text("[skills]\n" + "".join(f'{name} = ["{name}"]\n' for name in names))
    assert normalized(Normalizer(path), description=" ".join(names)).tags == names[:MAX_TAGS]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (None, "cannot be read"),
        (b"[skills", "Its tables are"),
        (b"\xff", "Its tables are"),
        (b"[skils]", "unknown field `skils`"),
        (b'[skills]\ngo = "golang"', "Expected `array`"),
        (b'[skills]\n"Two Words" = ["a"]', "one lower-case word"),
        (b'[skills]\nblank = [" "]', "needs a letter"),
        (b'ignore = [""]', "empty phrase"),
    ],
)
def test_a_bad_tags_file_is_refused_by_name(tmp_path, content, message):
    path = tmp_path / "mine.toml"
    if content:
        path.write_bytes(content)
    with pytest.raises(ValueError, match=rf"tags_file .*mine\.toml.*{message}"):
        Normalizer(path)
