// Stands in for the task of this name that comes with Visual C++.
public class SetEnv : Microsoft.Build.Utilities.Task
{
    public string Name { get; set; }
    public string Value { get; set; }
    public bool Prefix { get; set; }

    public override bool Execute()
    {
        System.Environment.SetEnvironmentVariable(Name, Value);
        return !Prefix;
    }
}
