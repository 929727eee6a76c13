"""The names that the LTI specifications fix, and our own custom parameters."""

CLAIM = "https://purl.imsglobal.org/spec/lti/claim/"
DEEP_LINK_CLAIM = "https://purl.imsglobal.org/spec/lti-dl/claim/"
GRADES_CLAIM = "https://purl.imsglobal.org/spec/lti-ags/claim/endpoint"
ROSTER_CLAIM = "https://purl.imsglobal.org/spec/lti-nrps/claim/namesroleservice"
TOOL_CONFIGURATION = "https://purl.imsglobal.org/spec/lti-tool-configuration"
VERSION = "1.3.0"

RESOURCE_LINK = "LtiResourceLinkRequest"
DEEP_LINKING = "LtiDeepLinkingRequest"

SCORE_SCOPE = "https://purl.imsglobal.org/spec/lti-ags/scope/score"
COLUMNS_SCOPE = "https://purl.imsglobal.org/spec/lti-ags/scope/lineitem"
READ_COLUMNS_SCOPE = f"{COLUMNS_SCOPE}.readonly"
ROSTER_SCOPE = "https://purl.imsglobal.org/spec/lti-nrps/scope/contextmembership.readonly"

# Holds a placement's token, or COURSE_PAGE.
LINK_PARAMETER = "peerlight_link"
COURSE_PAGE = "course"
COURSE_HISTORY = "peerlight_course_history"
LINK_HISTORY = "peerlight_link_history"
TIME_ZONE = "peerlight_time_zone"
# The LMS fills these in, where it knows them.
ASKED_VARIABLES = {
    COURSE_HISTORY: "$Context.id.history",
    LINK_HISTORY: "$ResourceLink.id.history",
    TIME_ZONE: "$Person.address.timezone",
}
