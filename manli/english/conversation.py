"""The words of courtesies, and of those whom a reply sends its reader to."""

from manli.english.words import word_set

HELPERS = word_set(
    "support team customer customers service services care help desk helpdesk centre center staff "
    "agent agents representative representatives department us me someone human member website "
    "site page official documentation docs faq faqs sources source resources professional "
    "professionals expert specialist advisor adviser provider "
    "lawyer attorney legal financial tax qualified licensed company business "
    "manufacturer seller vendor retailer store restaurant administrator hr sales billing technical "
    "friendly dedicated relevant appropriate local reliable original full"
)
CLINICIANS = word_set("healthcare health medical doctor pharmacist physician nurse gp vet dentist")
TALK = word_set(
    """a an the this that these those it its i me my we us our you your they them their there here
    some any anything something else more further other another additional all every everything
    and or to of for with in on at about out up by from as if so very much really truly too again
    just please kindly be been being am is are was were do does did have has had having can could
    will would may might should what which how whatever who whenever when
    ask asking asked question questions query queries inquiry enquiry request concern concerns
    help helps helped helpful helping assist assistance useful answer answers answered response
    reply information info detail details detailed specific specifics clarify clarifies clarified
    clarification clear clears explain explanation elaborate guidance advice summary overview
    know hear learn let tell need needs needed want like wish require looking share provide give
    reach reaching contact contacting get getting touch writing message bringing attention sharing
    letting patience understanding interest feedback choosing waiting time
    inconvenience confusion trouble frustration delay mistake error misunderstanding oversight
    issue issues problem problems difficulty difficulties experience experiencing caused cause
    causes frustrating disappointing upsetting confusing stressful persists continues still
    happy glad pleased able best better accurate up-to-date latest current exact personalized
    personalised definitive direct directly sure unsure things thing matter topic situation case
    day evening weekend week one rest today now luck sense makes make try find check look into
    confirm verify sort resolve through walk follow-up context way always anytime well finds
    enjoy stay trip visit meal great good nice wonderful lovely fantastic pleasant
    most like go dive step steps point points break down summarize summarise take closer quick
    checked looked searched found reviewed documents passages following follows wrong mistaken
    feel soon unclear previous earlier last said confirming see understand start begin""".replace(
        "\n", " "
    )
)
"""What a courtesy is made of, once it has opened as one."""
